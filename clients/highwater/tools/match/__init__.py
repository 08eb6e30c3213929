"""Offline matches between bots."""
