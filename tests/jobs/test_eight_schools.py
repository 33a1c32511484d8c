"""Eight schools, from pasted data and with no model text typed. The figures come from outside."""

import json
import math

import numpy as np
import pytest

from tests.shared import CASES, needs_shared
from workbench.project.document import Document
from workbench.project.sheet import Sheet


@needs_shared
def test_eight_schools(open_window):
    user = open_window(Document.of("Schools", "mu ~ Normal(0, 1)", Sheet()))
    user.paste((CASES / "eight-schools" / "data.csv").read_text().replace(",", "\t"))
    user.start("meta-analysis")
    user.enter("mu sd", 5)
    user.choose("tau family", "Known value")
    user.enter("tau value", 300)
    assert user.marks("posterior")["medians"].x[:8] == pytest.approx([28, 8, -3, 7, -1, 1, 18, 12], abs=1.5)
    slider, start = user.slider_point("tau value")
    user.drag(slider, [start, *(start - type(start)(step, 0) for step in range(20, start.x() + 40, 20))])
    assert user.read("tau value") == "0"
    assert np.ptp(user.marks("posterior")["medians"].x) < 0.01

    user.choose("tau family", "HalfCauchy")
    user.enter("tau scale", 5)
    user.choose("kind of plot", "Curves")
    expected = json.loads((CASES / "eight-schools" / "expected.json").read_text())["parameters"]
    mu, tau = expected["mu"], expected["tau"]
    expected["theta_new"] = {"mean": mu["mean"], "sd": math.hypot(mu["sd"], tau["mean"], tau["sd"])}
    for name, figures in expected.items():
        user.choose("quantity", name.replace("theta", "θ").replace("mu", "μ").replace("tau", "τ"))
        # Four Monte Carlo errors at an effective size of 2,000.
        assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(figures["mean"], abs=0.09 * figures["sd"])
        assert float(user.table["Posterior sd"]) == pytest.approx(figures["sd"], rel=0.1)
    assert "A new study" in user.exhibit("Table of studies")

    user.choose("quantity", "θ[A]")
    user.choose("kind of plot", "Joint")
    user.choose("against", "log(τ)")
    lowest = user.marks("posterior")["draws"].y.min()
    user.choose("theta sampling form", "Centred")
    marks = user.marks("posterior")
    assert "divergences" in user.read("posterior caption")
    assert "divergences" in user.marks("trace")
    assert np.median(marks["divergences"].y) < np.quantile(marks["draws"].y, 0.25)
    assert marks["draws"].y.min() > lowest + 1
