"""Pac-Man capture in the terminal."""
