"""Plain mode: one line after another, for pipes and screen readers."""
