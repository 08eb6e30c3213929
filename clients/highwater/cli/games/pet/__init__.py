"""The pet's commands."""
