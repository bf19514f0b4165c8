"""One judge for each rubric item. It looks at a run, and returns typed faults.

Scoring prices a fault, feedback words it, and the class report counts it by its kind. They give the
judges different runs: scoring's may have repairs and stubs, and feedback's have none.
"""
