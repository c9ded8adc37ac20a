"""The DiGraph's schema, and walking, predicting and rules on it."""
