"""Formulas as plain data, and arithmetic that is true as printed. Slides and exercises share them."""
