"""From a project to a finished file."""

from pathlib import Path

from workbench.data.saving import replacing
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.reports.choices import FORMATS, Choices
from workbench.reports.composing import compose
from workbench.reports.description import Press
from workbench.reports.findings import Sources
from workbench.reports.web_page import web_page


def write_report(path: Path, sources: Sources, choices: Choices, press: Press, job: Job) -> None:
    """The name's ending chooses the format. A report that fails or is stopped leaves any earlier file as it was."""
    suffix, source = path.suffix.lower(), sources.document.sheet.source
    if suffix not in FORMATS:
        raise InputError(f"A report's name must end in one of {', '.join(FORMATS)}.")
    if not path.absolute().parent.is_dir():
        raise InputError(f"There is no folder called {path.parent}.")
    if source and path.resolve() == source.path.resolve():
        raise InputError(f"{path.name} holds the project's data. Choose another name for the report.")
    report = compose(sources, choices, job)

    def done(share: float) -> None:
        job.report(Progress(f"Writing {path.name}", share))

    if suffix == ".docx":
        # Its library is slow to load.
        from workbench.reports.word import word_document

        content = word_document(report, press, done)
    else:
        content = press.pdf(report, press.paper, done) if suffix == ".pdf" else web_page(report, press, done)
    job.check()
    with replacing(path) as stream:
        stream.write(content)
