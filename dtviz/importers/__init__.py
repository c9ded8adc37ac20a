"""Trees made elsewhere: fitted models, nested dicts and saved files."""
