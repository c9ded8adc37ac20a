"""Lecture slides."""
