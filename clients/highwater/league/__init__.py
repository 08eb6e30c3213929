"""The program that plays a server's submitted bots. docs/league.md has the whole design."""
