"""The calculations behind each split, for lessons."""
