"""The three Pac-Man games, which share one board."""
