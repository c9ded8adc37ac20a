"""A tree worked by hand, in words and formulas: what slides show, and what a key holds."""
