"""`highwater admin`."""
