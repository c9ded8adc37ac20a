"""Each kind of picture as shapes, as large as its room allows."""
