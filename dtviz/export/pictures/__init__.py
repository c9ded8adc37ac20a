"""A tree as a picture, or as the source from which another program draws one."""
