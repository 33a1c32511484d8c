import numpy as np
import pytest

from workbench.results.wording import percent, rounded, symbol_of


@pytest.mark.parametrize(
    ("value", "resolution", "text"),
    [
        (1.837461, 0.011, "1.84"),
        (-0.0004, 0.01, "0.00"),
        (-61234.5, 300, "-61,200"),
        (1000000000.40625, 0.05, "1,000,000,000.41"),
        (2.4321e-9, 5e-11, "2.43e-09"),
        (1e-302, 1e-15, "0"),
        (0.13, 0, "0.13"),
        (np.float64(0.5), 1e-310, "0.5000000000000000"),
    ],
)
def test_a_number_has_the_digits_that_its_resolution_supports(value, resolution, text):
    assert rounded(value, resolution) == text


def test_a_probability_is_never_rounded_to_certainty():
    assert [percent(1.0), percent(0.999, error=0.01), percent(0.0, error=0.001)] == [
        "over 99.99%",
        "over 99%",
        "under 0.1%",
    ]
    assert [percent(1.0, certain=True), percent(0.17188), percent(0.17188, error=0.006)] == ["100%", "17.19%", "17%"]


def test_only_whole_greek_names_become_letters():
    assert list(map(symbol_of, ["mu", "beta[2]", "sigma_y", "music", "theta[mu]"])) == [
        "μ",
        "β[2]",
        "σ_y",
        "music",
        "θ[mu]",
    ]
