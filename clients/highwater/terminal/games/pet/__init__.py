"""The virtual pet."""
