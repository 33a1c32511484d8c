"""A fault in a form's model, told to someone who never wrote that model."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.errors import InputError, ModelError
from workbench.language.script import read_script
from workbench.language.syntax import quoted
from workbench.results.wording import symbol_of, titled


def in_plain_words(error: InputError, text: str) -> InputError:
    """Without the line's number, and with titles in place of the names that the form made up."""
    if not isinstance(error, ModelError):
        return error
    try:
        statements = [line.statement for line in read_script(text).lines]
    except InputError:
        return error
    titles = {quoted(each.name): titled("", each.title).words for each in statements if each.name and each.title}
    # A name such as "rate" reads well as it is, and may stand in the reason as an ordinary word.
    codes = [name for name in titles if len(name) == 1 or not name.isalpha() or symbol_of(name) != name]
    reason = re.sub(r" \(line \d+\)| on line \d+", "", error.reason)
    if codes:
        pattern = rf"(?<![\w`\"“])({'|'.join(map(re.escape, codes))})(?![\w`(]| ~)"
        reason = re.sub(pattern, lambda found: f"{'the' if found.start() else 'The'} {titles[found[0]]}", reason)
    told = type(error)(re.sub("^(the|a|this|there) ", lambda found: found[0].capitalize(), reason), cell=error.cell)
    told.line, told.span = error.line, error.span
    return told


@contextmanager
def faults_in_plain_words(text: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise in_plain_words(error, text) from None
