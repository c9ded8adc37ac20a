"""A tree as data that can be read back. These writers take the bare graph, which has no style."""
