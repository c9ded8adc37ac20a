"""The grower, which splits a whole level of nodes at a time in numpy."""
