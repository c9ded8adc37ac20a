"""What a worksheet and its key say, and their writers."""
