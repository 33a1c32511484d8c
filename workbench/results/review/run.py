"""The review as a whole. It never withholds an answer: its gravest finding is a warning."""

import logging
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.inference.sampled import Sampled
from workbench.inference.solve import one_thread_of_algebra
from workbench.results.checks import ENERGY_PLOT, Check, Topic
from workbench.results.review.figures import energy_figure
from workbench.results.review.findings import Review
from workbench.results.review.fit import check_fit
from workbench.results.review.priors import check_priors

_log = logging.getLogger(__name__)


def review_of(posterior: Posterior, main: str, first_checks: Sequence[Check], job: Job) -> Review:
    """`main` is the element that the answer is about."""
    review = Review()
    if isinstance(posterior, Sampled) and posterior.method == "nuts":
        review.plot(ENERGY_PLOT, partial(energy_figure, posterior.chains))
    if any(check.level == "problem" for check in first_checks):
        review.checks.append(Check("fit", "note", "The priors and the fit are not checked", "That needs an answer."))
    elif posterior.structure.rows_used:
        stages: dict[Topic, Callable[[], None]] = {
            "prior": partial(check_priors, review, posterior, main, job),
            "fit": partial(check_fit, review, posterior, job),
        }
        for topic, stage in stages.items():
            try:
                with np.errstate(all="ignore"), one_thread_of_algebra():
                    stage()
            except ArithmeticError, ValueError, InputError:
                _log.debug("A check failed", exc_info=True)
                detail = "The model gives numbers that are too extreme for it."
                review.checks.append(Check(topic, "note", f"The check of the {topic} could not be finished", detail))
    return review
