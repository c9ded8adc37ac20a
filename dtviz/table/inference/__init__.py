"""What each column is: numbers, dates, categories or an identifier."""
