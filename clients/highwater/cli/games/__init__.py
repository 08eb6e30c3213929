"""The commands that are about one game."""
