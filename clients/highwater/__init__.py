"""Highwater's client library and command line."""
