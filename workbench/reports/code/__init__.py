"""A model as a Stan program or a PyMC script. `translation` makes one `Program`, which either writer spells out."""
