"""What a worksheet and its key say."""
