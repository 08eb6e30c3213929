"""`highwater serve`."""
