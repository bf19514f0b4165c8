"""One submission: read, mend, observe, judge, score and show."""
