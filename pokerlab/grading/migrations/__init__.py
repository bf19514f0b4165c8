"""Opening a results folder of stored format 1, 2, 3 or 4. No other module knows those formats.

Old files in .pokerlab are left where they are.
"""
