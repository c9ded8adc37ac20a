"""The table and the outline: layouts in which nodes are rows on a shared axis."""
