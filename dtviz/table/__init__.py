"""Files and frames to a Table: encoded columns, and each column's role."""
