"""Growing, pruning and importing trees."""
