"""Opening a results folder of stored format 1 to 5. No other module knows those formats.

Old files in .pokerlab are left where they are.
"""
