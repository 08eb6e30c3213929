"""Three Pac-Man games that share one board, one scoring rule and one file reader."""
