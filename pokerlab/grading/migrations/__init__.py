"""Opening a results folder of stored format 1 to 5.

Old files in .pokerlab are left where they are.
"""
