"""The user's names as identifiers that are legal in Stan and in Python, and the user's words as harmless comments."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from workbench.language.typed import spelt_out

_STAN = """array auto break cholesky_factor_corr cholesky_factor_cov column_stochastic_matrix complex complex_matrix
complex_row_vector complex_vector continue corr_matrix cov_matrix data else export extern false fatal_error for
functions generated if in int jacobian lower matrix model model_model multiplier offset ordered parameters
positive_ordered print profile quantities real reject repeat return row_stochastic_matrix row_vector simplex static
struct sum_to_zero_matrix sum_to_zero_vector target then transformed true truncate tuple typedef unit_vector until
upper var vector void while get_lp increment_log_prob"""
# Stan becomes C++, where these are macros or namespaces.
_COMPILER = "EOF NULL NAN INFINITY errno linux unix stdin stdout stderr std stan Eigen"
_OURS = """i np pm pt az json special Path coords chain draw trace
is_equal is_unequal is_less is_at_most is_greater is_at_least"""
_RESERVED = frozenset([*keyword.kwlist, *f"{_STAN} {_COMPILER} {_OURS}".split()])
_LONGEST = 60


def _legal(name: str) -> str:
    letters = unicodedata.normalize("NFKD", spelt_out(name))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    word = "_".join(re.findall("[A-Za-z0-9]+", plain))[:_LONGEST].rstrip("_") or "value"
    word = f"x{word}" if word[0].isdigit() else word
    return f"{word}_" if word in _RESERVED else word


class Names:
    def __init__(self, users: Iterable[str]) -> None:
        self._taken: set[str] = set()
        # A name that needs no change keeps its spelling, whatever else would like it.
        self._own = {name: self.fresh(name) for name in sorted(dict.fromkeys(users), key=lambda n: _legal(n) != n)}
        self._unused = set(self._own)

    def fresh(self, wish: str) -> str:
        word = _legal(wish)
        options = (word if number == 1 else f"{word.rstrip('_')}_{number}" for number in count(1))
        self._taken.add(found := next(each for each in options if each not in self._taken))
        return found

    def claim(self, name: str, owner: str = "") -> str:
        """The identifier kept for a user's name. Later claims, as for other rows, say whose they are."""
        if name in self._unused:
            self._unused.remove(name)
            return self._own[name]
        again = owner and _legal(name) in self._taken
        return self.fresh(f"{self._own.get(name, name)} for {owner}" if again else name)


def one_line(text: str) -> str:
    """With nothing that could end a comment, or hide what follows."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
