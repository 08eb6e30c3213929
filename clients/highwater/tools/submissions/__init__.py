"""Whose bot is where, in a folder of bots or in a course site's export."""
