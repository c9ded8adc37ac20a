"""One module per format. A writer only escapes and serialises."""
