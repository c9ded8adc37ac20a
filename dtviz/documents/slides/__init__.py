"""The lesson, and the slides and worksheets made from it."""
