"""The pruning methods, behind one interface."""
