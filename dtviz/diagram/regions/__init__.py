"""A tree's regions on two features, or its step function on one, with the rows plotted over them."""
