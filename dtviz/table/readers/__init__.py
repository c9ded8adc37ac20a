"""One module for each kind of source. Each gives the source's cells, as yet without types."""
