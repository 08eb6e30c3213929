"""The terminal client. It draws what a server says, and holds no rules."""
