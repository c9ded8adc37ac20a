"""The pieces that the words and colours of a node or a branch are made from."""
