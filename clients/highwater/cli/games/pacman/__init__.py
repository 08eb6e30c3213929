"""Pac-Man's commands."""
