"""The store of a lone server: one SQLite file."""
