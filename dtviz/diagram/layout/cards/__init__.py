"""The cards layout: a card for each node, level by level."""
