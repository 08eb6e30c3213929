"""The network client, and the tokens that a user keeps for it."""
