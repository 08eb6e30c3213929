"""Milhouse's commands."""
