"""What a bot sees, and the house bots. Like the rules, they do no I/O and read no clock."""
