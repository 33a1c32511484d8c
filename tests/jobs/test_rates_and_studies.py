"""Nuisance calls, with no model text typed. The figures come from outside."""

import pytest


def test_nuisance_calls(open_window):
    user = open_window("nuisance-calls")
    user.command("Delete all rows")
    user.start("rate", outcome="calls")
    user.enter("rate shape", 10)
    user.enter("rate rate", 2)
    assert user.read("sentence").startswith("Before any data, the rate of calls is about 5.0")
    assert "mean 5.00" in user.read("predictive caption")

    user.type_cells(["6", "2", "2", "1"])
    assert "exact" in user.read("status")
    assert [float(end) for end in user.table["95% interval"].split(" to ")] == pytest.approx([2.167, 5.148], abs=1e-3)
    assert user.controller.scene.result.predictive_marginal.density(0) == pytest.approx(0.0393, abs=5e-5)
