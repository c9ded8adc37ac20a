"""Figure, the table of formats, and a writer for each format."""
