"""Accounts, the ladder and hosted tournaments. `arena` ties the parts together."""
