"""The site's gradebook: reading an export, merging each cell, and writing the file to import."""
