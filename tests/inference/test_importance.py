"""Pareto smoothing and power scaling against arviz-stats."""

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import special

from workbench.inference.importance import pareto_smoothed, power_sensitivity


@pytest.mark.parametrize("spread", [0.01, 1, 6])
@pytest.mark.parametrize(("count", "efficiency"), [(40, 1.0), (200, 0.9), (4000, 0.3), (4000, 0.02)])
def test_smoothing_agrees(spread, count, efficiency):
    logs = 700 + spread * np.random.default_rng(count).normal(size=count)
    expected, expected_shape = array_stats.psislw(-logs, r_eff=efficiency)
    smoothed, shape = pareto_smoothed(logs, efficiency)
    assert shape == pytest.approx(expected_shape, abs=1e-9)
    assert smoothed - special.logsumexp(smoothed) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("logs", [np.arange(4.0), np.append(np.arange(99.0), np.inf), np.arange(400.0) // 200])
def test_weights_with_no_tail_are_left_alone_and_doubted(logs):
    smoothed, shape = pareto_smoothed(logs, 1.0)
    assert shape == np.inf and np.array_equal(smoothed, logs)


@pytest.mark.parametrize("sign", [1, -1])
def test_sensitivity_agrees(sign):
    values = sign * np.random.default_rng(2).gamma(2, size=4000)
    logs = -(values**2) / 2
    lower, upper = (special.softmax(step * logs)[None] for step in (-0.01, 0.01))
    expected = array_stats.power_scale_sense(values[None], lower, upper, 0.99, 1.01)
    assert power_sensitivity(values, logs, (0.99, 1.01)) == pytest.approx(expected, rel=1e-6)
