"""A virtual pet that lives on while its owner is away."""
