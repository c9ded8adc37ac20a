"""What a picture says: its words, figures and colours."""
