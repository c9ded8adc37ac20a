"""Formulas as plain data, and their markup in each format."""
