"""What the demonstrations of samplers share: a chain in progress, and the pictures and words for its moves."""
