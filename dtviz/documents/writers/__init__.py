"""A writer for each format of document. `formats.py` lists them."""
