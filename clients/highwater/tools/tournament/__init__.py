"""A tournament for a folder of bots, played with no server."""
