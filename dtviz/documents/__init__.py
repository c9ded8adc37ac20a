"""Slides, worksheets and reports."""
