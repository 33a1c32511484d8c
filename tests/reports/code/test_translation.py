"""The translation that both targets share, read back by SciPy, and the text that each target gets."""

import ast
import json
import operator
import re

import numpy as np
import pytest
from scipy import special, stats

from tests.reports.code.agreement import check_densities
from tests.reports.code.models import OWN, TABLE, model_called
from workbench.errors import InputError
from workbench.inference.options import FitOptions
from workbench.language.building import build_model
from workbench.reports.code.densities import log_density
from workbench.reports.code.files import code_files
from workbench.reports.code.program import Factor, Unknown
from workbench.reports.code.terms import Datum, Definition
from workbench.reports.code.translation import translate
from workbench.results.fitting import table_of

TWINS = {
    "Normal": stats.norm,
    "StudentT": stats.t,
    "Cauchy": stats.cauchy,
    "Laplace": stats.laplace,
    "Logistic": stats.logistic,
    "Exponential": lambda rate: stats.expon(scale=1 / rate),
    "Gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "InverseGamma": lambda shape, scale: stats.invgamma(shape, scale=scale),
    "LogNormal": lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
    "Weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "Uniform": lambda lower, upper: stats.uniform(lower, upper - lower),
    "Beta": stats.beta,
    "Dirichlet": stats.dirichlet,
    "Bernoulli": stats.bernoulli,
    "Binomial": stats.binom,
    "BetaBinomial": stats.betabinom,
    "Poisson": stats.poisson,
    "NegativeBinomial": lambda mean, size: stats.nbinom(size, size / (size + mean)),
}
FUNCTIONS = {
    **dict(zip("+-*/^@", (np.add, np.subtract, np.multiply, np.divide, np.float_power, np.matmul), strict=True)),
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "negate": np.negative,
    "min": np.minimum,
    "max": np.maximum,
    "inv_logit": special.expit,
    "logit": special.logit,
    "indicator": lambda holds: 1.0 * holds,
    "sd": lambda values: np.std(values, ddof=1),
    "list": lambda *items: np.array(items, float),
    "gather": operator.getitem,
    "pick": lambda vector, place: np.take(vector, np.asarray(place, int) - 1, mode="clip"),
    "safe": lambda x, *_: x,
    "log_sum_exp": np.logaddexp,
    "log_diff_exp": lambda larger, smaller: np.log(np.exp(larger) - np.exp(smaller)),
}


def density(family, x, *arguments):
    if family == "Categorical":
        return np.log(arguments[0][x.astype(int) - 1])
    if family == "Multinomial":
        return stats.multinomial(x.sum(), arguments[0]).logpmf(x)
    if family == "OrderedLogistic":
        cuts, eta = np.array([-np.inf, *arguments[1], np.inf]), arguments[0]
        return np.log(special.expit(cuts[x.astype(int)] - eta) - special.expit(cuts[x.astype(int) - 1] - eta))
    twin = TWINS[family](*arguments)
    return twin.logpmf(x) if hasattr(twin, "logpmf") else twin.logpdf(x)


def value_of(term, known):
    parts, place = [value_of(each, known) for each in term.operands], int(np.clip(term.number, -1, 1e9))
    match term.operation:
        case "number":
            return term.number
        case "name":
            return known[term.variable.name]
        case "element":
            return parts[0][place]
        case "slice":
            return parts[0][place : place + term.size.count]
        case "repeat":
            return np.full(term.size.count, parts[0])
        case "log_density":
            return density(term.family, *parts)
        case "log_below" | "log_above":
            twin = TWINS[term.family](*parts[1:])
            return (twin.logcdf if term.operation == "log_below" else twin.logsf)(parts[0])
    return (FUNCTIONS.get(term.operation) or getattr(np, term.operation))(*parts)


def some_value(unknown, known, random):
    free = random.normal(0, 0.3, unknown.size.count if unknown.size else ())
    lower, upper = (end and value_of(end, known) for end in unknown.bounds)
    if unknown.law.name == "Dirichlet" or unknown.ordered:
        return np.sort(free) if unknown.ordered else special.softmax(free)
    if lower is None:
        return free if upper is None else upper - np.exp(free)
    return lower + (np.exp(free) if upper is None else (upper - lower) * special.expit(free))


def at_some_point(program, random):
    """Every variable's value, and the log density."""
    known, height = {}, 0.0
    for step in program.steps:
        if isinstance(step, Datum | Definition):
            known[step.name] = step.values if isinstance(step, Datum) else value_of(step.formula, known)
        elif isinstance(step, Unknown):
            known[step.name] = some_value(step, known, random)
            height += np.sum(value_of(log_density(step.law, step.term), known))
        else:
            height += np.sum(value_of(log_density(step.law, step.value) if step.law else step.value, known))
    return known, height


@pytest.mark.parametrize("name", [each for each in OWN if each != "spike"])
def test_the_program_has_the_models_density_and_quantities(name):
    model, random = model_called(name), np.random.default_rng(0)
    program, points, heights = translate(model, name), [], []
    for _ in range(3):
        with np.errstate(all="ignore"):
            known, height = at_some_point(program, random)
        points.append(known)
        heights.append(height)
    check_densities(model, points, heights)


def files_of(text, target="stan", data=TABLE):
    return code_files(target, build_model(text, table_of(data)), FitOptions(), "A title")


def statements(code):
    return [" ".join(each.split()) for each in re.split("[;{}]", re.sub("//.*", "", code)) if each.strip()]


def test_a_hierarchy_reads_as_in_the_stan_manual():
    text = "mu ~ Normal(0, 5)\ntau ~ HalfCauchy(5)\ntheta[g] ~ Normal(mu, tau)\ny ~ Normal(theta[g], 1 / 2)"
    files = files_of(text, data={"g": ["b", "a", "b", "a"], "y": [1.5, None, 2, 3]})
    assert statements(files["model.stan"]) == [
        *("data", "int<lower=1> N_g", "int<lower=1> N", "vector[N] y", "array[N] int<lower=1, upper=N_g> g"),
        *("parameters", "real mu", "real<lower=0> tau", "vector[N_g] theta_z"),
        *("transformed parameters", "vector[N_g] theta = mu + tau * theta_z"),
        *("model", "mu ~ normal(0, 5)", "tau ~ cauchy(0, 5)", "theta_z ~ std_normal()"),
        "y ~ normal(theta[g], 1.0 / 2)",
    ]
    assert json.loads(files["stan-data.json"]) == {"N_g": 2, "N": 3, "y": [1.5, 2, 3], "g": [1, 1, 2]}
    assert files["stan-levels.txt"].split() == ["Numbers", "for", "g:", "1", "b", "2", "a"]


@pytest.mark.parametrize(
    ("formula", "stan", "python"),
    [
        ("a - (a - 1)", "a - (a - 1)", "a - (a - 1)"),
        ("-a^2 + (-a)^2", "-a ^ 2 + (-a) ^ 2", "-a ** 2 + (-a) ** 2"),
        ("(a^2)^3 / (2 * a)", "(a ^ 2) ^ 3 / (2 * a)", "(a ** 2) ** 3 / (2 * a)"),
        ("(a > 0) / 2", "1.0 * (a > 0) / 2", "pt.where(pt.gt(a, 0), 1.0, 0.0) / 2"),
        ("sum(b * b / (1 + b)^2)", "sum(b .* b ./ (1 + b) .^ 2)", "pt.sum(b * b / (1 + b) ** 2)"),
        ("b[2] * 3e9", "b[2] * 3000000000.0", "b[1] * 3000000000"),
    ],
)
def test_formulas_keep_their_meaning_in_each_language(formula, stan, python):
    text = f"a ~ Normal(0, 1)\nb[1:2] ~ Normal(0, 1)\nc = {formula}"
    assert f"real c = {stan};" in files_of(text, data={})["model.stan"]
    assert f'pm.Deterministic("c", {python})' in files_of(text, "pymc", {})["pymc_model.py"]


def test_a_point_mass_is_summed_out_for_stan_and_chosen_for_pymc():
    model = model_called("spike")
    code = statements(code_files("stan", model, FitOptions(), "")["model.stan"])
    assert {"target += log_sum_exp(log_weight)", "real p = ([0.5, p_slab]')[p_part]"} <= set(code)
    assert 'pm.Categorical("p_part"' in code_files("pymc", model, FitOptions(), "")["pymc_model.py"]


def test_the_users_words_never_become_code():
    model, title = model_called("odd names"), 'one\nimport os\r"""\u2028*/ }\\'
    stan, pymc = (code_files(target, model, FitOptions(), title) for target in ("stan", "pymc"))
    code = " ".join(statements(stan["model.stan"]))
    assert code.isascii()
    assert not re.search(r'import|"|\*/|<b>', code)
    assert {"real<lower=0> sigma", "real<lower=0> sigma_2", "real lambda_"} <= set(statements(stan["model.stan"]))
    tree = ast.parse(pymc["pymc_model.py"])
    imported = {alias.name for each in ast.walk(tree) if isinstance(each, ast.Import) for alias in each.names}
    assert imported == {"json", "arviz", "numpy", "pymc"}
    assert list(json.loads(pymc["pymc-data.json"])["coords"].values()) == [['a"\\', "*/ b", "c import os"]]


@pytest.mark.parametrize("name", OWN)
def test_every_script_is_python_and_no_name_is_used_twice(name):
    model = model_called(name)
    ast.parse(code_files("pymc", model, FitOptions(), name)["pymc_model.py"])
    names = [step.name for step in translate(model, name).steps if not isinstance(step, Factor)]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mu ~ Known(9)\nscore ~ Normal(mu, 2)", "Nothing in this model is unknown"),
        ("top ~ Uniform(20, 30)\ncalls ~ Truncated(Poisson(4), upper=top)", "Line 2: counts that are Truncated"),
        ("a ~ Mixture(0.5, Known(0), 0.5, Normal(0, 1))\ncalls ~ Poisson(4 + a)", "Mixture prior with Known values"),
        ("a ~ Flat()\nb ~ Normal(9, 1)\nscore ~ Normal(b, 2)", "posterior"),
    ],
)
@pytest.mark.parametrize("target", ["stan", "pymc"])
def test_what_cannot_be_expressed_is_refused_by_name(text, words, target):
    with pytest.raises(InputError, match=words):
        files_of(text, target)


def test_a_sum_of_hundreds_of_terms_keeps_its_signs():
    text = "a ~ Normal(0, 1)\nb = 1" + "".join(f" {'+--'[each % 3]} a * {each}" for each in range(700))
    model = build_model(text, table_of({}))
    known, _ = at_some_point(translate(model, ""), np.random.default_rng(0))
    assert known["b"] == pytest.approx(1 + known["a"] * sum((1, -1, -1)[each % 3] * each for each in range(700)))
    ast.parse(code_files("pymc", model, FitOptions(), "")["pymc_model.py"])


def test_a_scale_that_can_be_negative_is_not_hidden_by_non_centring():
    code = files_of("a ~ Normal(1, 1)\ntheta[school] ~ Normal(0, a + 1)\nnoise ~ Normal(theta[school], 1)")
    assert "theta ~ normal(0, a + 1)" in statements(code["model.stan"])
