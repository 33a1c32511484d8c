"""Samplers that can be watched: each keeps an account of its latest move. The engine's own are in `kernels`."""
