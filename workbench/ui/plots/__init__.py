"""Draw figures, on the screen and on paper."""
