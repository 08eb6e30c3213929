"""Putting a server under a known load, to size it or to compare it."""
