"""Models and their updates as LaTeX."""
