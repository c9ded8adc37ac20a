"""The paint of nodes and branches."""
