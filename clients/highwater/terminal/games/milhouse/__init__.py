"""Milhouse in the terminal."""
