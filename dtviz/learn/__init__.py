"""Growing, pruning and evaluating trees."""
