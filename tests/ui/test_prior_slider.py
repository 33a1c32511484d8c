from workbench.distributions.base import REAL
from workbench.ui.panels.prior_slider import PriorSlider


def test_a_location_sits_mid_slider_however_vast_its_spread(qapp):
    made = PriorSlider("mean", REAL, None, reaches_zero=False)
    made.show_value(0.5, 1e308)
    assert made.slider.value() == made.slider.maximum() // 2
