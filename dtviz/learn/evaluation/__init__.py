"""How well a tree predicts, and what it relies on."""
