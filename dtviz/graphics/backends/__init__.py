"""A Scene in each picture format."""
