"""Worksheets, exams and marking."""
