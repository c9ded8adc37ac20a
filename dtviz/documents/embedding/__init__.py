"""A tree, its groups and its summary, kept up to date at markers in a user's own documents."""
