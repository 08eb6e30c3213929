"""Team Pac-Man by Pelita's rules. It uses only what a game from another package could."""
