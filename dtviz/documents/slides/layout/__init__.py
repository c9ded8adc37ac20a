"""Where everything on a slide goes."""
