"""Kruschke's two groups with outliers, with no model text typed. The figures come from outside."""

import base64
import json
import re
from itertools import zip_longest

import numpy as np
from PySide6.QtGui import QImage, QTextDocument

from tests.shared import CASES, needs_shared
from tests.steps import ask, check_mean, copied, new_project


@needs_shared
def test_two_groups_with_outliers(open_window):
    folder = CASES / "robust-two-groups"
    values, groups = np.loadtxt(folder / "data.csv", delimiter=",", skiprows=1).T
    rows = zip_longest(values[groups == 1], values[groups == 2], fillvalue="")
    user = new_project(open_window())
    user.paste("drug\tplacebo\n" + "\n".join(f"{first}\t{second}" for first, second in rows))
    user.start("two-groups", heavy_tails=True, spreads="Unequal")
    for name, value in {"mu mean": 100, "mu sd": 20, "sigma sd": 5}.items():
        user.enter(name, value)
    assert "(drug minus placebo) is about 1.0" in user.read("sentence")
    assert "Take care" not in user.read("sentence")

    expected = json.loads((folder / "expected.json").read_text())["parameters"]
    check_mean(user, "difference", expected["mu[1]"]["mean"] - expected["mu[2]"]["mean"])
    check_mean(user, "ν", expected["num1"]["mean"] + 1)
    for name, symbol in {"mu": "μ", "sigma": "σ"}.items():
        for place, group in {1: "drug", 2: "placebo"}.items():
            check_mean(user, f"{symbol}[{group}]", expected[f"{name}[{place}]"]["mean"])

    ask(user, "no difference", about="difference", value="-0.1", upper_value="0.1")
    assert "lies wholly outside that region" in user.read("reply 1")
    user.follow("reply 1", "Show on plot")
    assert "(drug minus placebo)" in user.read("sentence")

    page = copied(user, "posterior", "Copy the figure and the sentence").html()
    pasted = QTextDocument()
    pasted.setHtml(page)
    assert user.read("sentence") in pasted.toPlainText()
    picture = QImage.fromData(base64.b64decode(re.search(r'src="data:image/png;base64,([^"]+)', page)[1]))
    assert picture.width() > 1800
    assert "#0072b2" in {picture.pixelColor(picture.width() // 2, y).name() for y in range(picture.height())}
