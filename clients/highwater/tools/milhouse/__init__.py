"""Milhouse without a server: one day as a transcript, or many as statistics."""
