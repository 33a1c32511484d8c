"""The panels that a step or a presentation can show, by where they stand."""

INPUTS = ("data", "setup", "model", "priors")
LARGE_PLOTS = ("posterior", "demonstration", "compare")
SMALL_PLOTS = ("predictive", "learning", "trace", "histogram")
WORDS = ("answer", "formula", "questions", "checks", "notes")
PANELS = (*INPUTS, *LARGE_PLOTS, *SMALL_PLOTS, *WORDS)
USUAL_PANELS = ("priors", "posterior", "answer")
