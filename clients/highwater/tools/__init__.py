"""What the larger commands run: tournaments, load tests and studies."""
