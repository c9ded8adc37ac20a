"""The only owner of the graph's schema: typed views of it, a builder, routing, rules and predicting."""
