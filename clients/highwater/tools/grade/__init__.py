"""Marking a class's bots: each plays the same games, and its author gets a page about them."""
