"""Bayes' theorem for the hypotheses in the user's own prior."""

from workbench.inference.job import Job
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.weighing import weighed, weighing_frame


class OwnHypotheses(Demonstration):
    name = "own-hypotheses"
    title = "The hypotheses in your prior"
    help_page = "bayes-theorem"
    speeds = ()

    def begin(self, job: Job) -> None:
        self.posterior, self.table = weighed(self.result.model)

    def frame(self) -> Frame:
        return weighing_frame(self.posterior, self.table)
