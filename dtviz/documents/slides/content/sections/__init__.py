"""The slides of each part of a lecture."""
