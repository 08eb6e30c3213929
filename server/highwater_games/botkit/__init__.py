"""What a bot is given, and the house bots that suit any game. No I/O and no clock."""
