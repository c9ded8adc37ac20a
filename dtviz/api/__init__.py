"""The public functions. `python scripts/sync_api.py` writes their options into their signatures and docstrings."""
