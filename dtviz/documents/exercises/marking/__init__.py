"""Marking a tree that a student has grown from a table."""
