"""A tree in words: indented lines, if-then rules, and the rules as a table."""
