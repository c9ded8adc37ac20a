"""A tree as code that predicts without dtviz: a SQL query, or a Python file."""
