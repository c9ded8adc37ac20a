"""A drawing kit that knows nothing of trees: scenes, fonts, text, colours and charts."""
