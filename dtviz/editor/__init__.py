"""Steering a tree by hand: one session and one front end, in a local page or a notebook."""
