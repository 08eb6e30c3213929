"""Light cycles for Highwater: rules, house bots, and a view for each client."""
