"""A tree on pages of one size."""
