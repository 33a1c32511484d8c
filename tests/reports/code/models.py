"""Models that between them use the whole language, and one of every kind of analysis."""

import numpy as np

from tests.shared import CASES
from workbench.analyses.running import prepared
from workbench.language.building import build_model
from workbench.project.examples import example
from workbench.results.fitting import table_of


def _table():
    random, count = np.random.default_rng(3), 24
    school = random.permutation(np.arange(count) % 4)
    hours = np.round(random.gamma(4, 0.6, count), 1)
    score = np.round(random.normal(9 + hours + school / 2, 1.5), 1)

    def with_gaps(values, *rows):
        return [None if row in rows else float(value) for row, value in enumerate(values)]

    return {
        "school": [["North", "South, old", "East [2]", "Запад"][each] for each in school],
        "region": [["coast", "hills"][each // 2] for each in school],
        "rival": [["East [2]", "Запад", "North", "South, old"][row % 4] for row in range(count)],
        "year": [2020 + row % 2 for row in range(count)],
        "size": with_gaps(20 + 5 * school, 0),
        "hours": with_gaps(hours, 2, 7),
        "score": with_gaps(score, 5),
        "wait": np.round(random.weibull(1.5, count) * 3 + 0.1, 2),
        "life": np.round(random.lognormal(0.5, 0.6, count), 2),
        "cost": np.round(random.lognormal(0, 0.5, count), 2) * (np.arange(count) % 3 > 0),
        "share": np.round(random.beta(3, 4, count), 2),
        "noise": np.round(random.normal(0, 1.3, count), 2),
        "passed": np.arange(count) % 3 // 2,
        "early": (np.arange(count) % 6 == 0) * 1,
        "rating": random.permutation(np.arange(count) % 4 + 1),
        "grade": random.integers(1, 4, count),
        "visits": random.poisson(3, count) * (np.arange(count) % 4 > 0),
        "pets": random.poisson(2, count) + 1,
        "calls": random.poisson(4, count),
        "tries": 8 + np.arange(count) % 5,
        "wins": random.binomial(8, 0.4, count),
        "hits": random.binomial(8, 0.6, count),
        "X": np.round(random.normal(size=(count, 2)), 2),
    }


TABLE = _table()
ODD = {
    "<b>real</b>": [1.2, 0.4, 2.2, 1.9, 0.1],
    "for": [1, 2, 3, 4, 5],
    "身長": [0.3, 0.1, -0.4, 0.2, 0.9],
    "体重": [1.0, 0.0, 2.0, 0.5, 0.2],
    "=1+1": ['a"\\', "*/ b", "c\nimport os", 'a"\\', "*/ b"],
}
TYPED = {
    "structure": (
        """
        width = 5
        mu ~ Normal(10, width)
        slope ~ Normal(0, precision=4)
        tau ~ HalfNormal(variance=1)
        area[region] ~ Centred(Normal(0, 1))
        theta[school] ~ StudentT(6, mu + area[region] + slope * (size - mean(size)) / sd(size), tau)
        cell[school, year] ~ Laplace(0, tau / 2)
        other[rival] ~ Normal(0, 1)
        beta[1:3] ~ Normal([1, 0, 0], 1)
        long = hours > 2
        extra[long] ~ Logistic(0, 1 / 2)
        trend = beta[1] * (hours - mean(hours)) + X @ beta[2:3] + cell[school, year] + extra[long]
        sigma ~ Gamma(mean=2, sd=1)
        score ~ Normal(theta[school] + trend + 0.1 * lag(score, 1) * (region == "coast"), sigma)
        noise ~ Normal(other[rival] + 0.1 * lag(trend, 2) + 0.1 * cell[school, 2020], variance=sigma)
        gap = theta["North"] - theta["Запад"]
        ahead = theta - other > mu
        chance = (gap > 0) / 2
        spread = sd(theta) + mean(trend) + sum(max(beta, 0)^2) - trend[4] + abs(-2^2 / min(sigma, 1))
        """,
        TABLE,
    ),
    "families": (
        """
        a ~ Gamma(4, scale=0.5)
        b ~ InverseGamma(5, 8)
        c ~ Weibull(3, 2)
        m ~ Beta(mean=0.4, size=6)
        k ~ Exponential(mean=5)
        r ~ StretchedBeta(3, 2)
        top ~ Uniform(0, 30)
        floor ~ Flat(upper=50)
        level ~ Flat(lower=1)
        u ~ Flat(lower=-1, upper=a)
        g[year] ~ NonCentred(LogNormal(log10(a), m))
        share ~ Beta(a, b)
        wait ~ Uniform(0, top)
        noise ~ Cauchy(floor + sin(u) * cos(r) / 4, c)
        log(life) ~ Logistic(logit(m) + log1p(a), sqrt(c))
        wins ~ BetaBinomial(tries, mean=m, size=k + 1)
        hits ~ Binomial(8, inv_logit(r + u / tries))
        calls ~ NegativeBinomial(level * g[year], k + 1)
        hours ~ HalfNormal(b)
        7 ~ Poisson(level)
        summary(n=9, mean=1.8, sd=0.9) ~ Normal(a, c)
        """,
        TABLE,
    ),
    "limits": (
        """
        mu ~ Truncated(Normal(10, 3), lower=0)
        s ~ Truncated(HalfCauchy(2), upper=9)
        low ~ Truncated(Normal(0, s), lower=-4, upper=mu / 10)
        scale ~ Truncated(Gamma(3, 1), lower=0.5, upper=12)
        rate ~ Mixture(0.3, Gamma(4, 2), 0.7, Uniform(0, 8))
        w ~ Beta(2, 2)
        score ~ Truncated(Normal(mu, s), lower=low, upper=20)
        wait ~ Censored(Weibull(1.5, scale), event=passed)
        life ~ Censored(Truncated(LogNormal(low, 1), upper=40), right=passed, left=early)
        pets ~ Truncated(Poisson(rate), lower=0.5)
        calls ~ Censored(Poisson(rate + 1), right=calls > 5)
        visits ~ Mixture(w, Known(0), 1 - w, Poisson(rate))
        cost ~ Mixture(w, Known(0), 1 - w, LogNormal(low, 1))
        noise ~ Truncated(Mixture(w, Exponential(rate), 1 - w, Normal(0, s)), lower=-4 - hours)
        """,
        TABLE,
    ),
    "classes": (
        """
        p[school] ~ Dirichlet(2)
        q[1:3] ~ Dirichlet([1, 2, 3])
        cuts[1:3] ~ Ordered(Normal(0, 2))
        steps[1:2] ~ Ordered(Gamma(3, 1))
        chances[1:2] ~ Ordered(Beta(2, 2))
        effect ~ Normal(0, 1)
        rival ~ Categorical(p)
        rating ~ Censored(OrderedLogistic(effect * hours, cuts), right=early)
        grade ~ Mixture(chances[1], Categorical(q), 1 - chances[1], OrderedLogistic(effect, steps))
        counts = [4, 9, 2]
        counts ~ Multinomial(q)
        calls ~ Poisson(steps[passed + 1])
        passed ~ Bernoulli(chances[2])
        """,
        TABLE,
    ),
    "pooled": (
        """
        mu ~ LogNormal(2, 1)
        tau ~ Known(0)
        sigma ~ Known(2)
        theta[school] ~ Normal(mu, tau)
        rate[year] ~ Gamma(mean=mu / 3, sd=tau)
        score ~ Normal(theta[school], sigma)
        calls ~ Poisson(rate[year])
        """,
        TABLE,
    ),
    "spike": (
        """
        p ~ Mixture(0.5, Known(0.5), 0.5, Beta(2, 2))
        odds = p / (1 - p)
        passed ~ Bernoulli(p)
        """,
        TABLE,
    ),
    "no rows": (
        """
        mu ~ Normal(1, 2)
        theta[group] ~ Normal(mu, 1)
        sigma ~ HalfNormal(1)
        y ~ Normal(theta[group] + mean(x), sigma)
        """,
        {"y": [], "x": [], "group": []},
    ),
    "odd names": (
        '''
        lambda ~ Normal(0, 1)  #: */ """ \\
        σ ~ HalfNormal(2)
        sigma ~ HalfNormal(1)
        target[`=1+1`] ~ Normal(0, 1)
        np ~ Normal(0, 1)
        N ~ Normal(0, 1)
        normal ~ Normal(0, 1)
        data = lambda * `for` + np * `身長` + N * `体重` + normal
        `<b>real</b>` ~ Normal(data + target[`=1+1`], σ + sigma)
        ''',
        ODD,
    ),
}
EXAMPLES = (
    *("aspirin", "bcg-vaccine", "birth-weights", "cherry-trees", "chick-feeds", "fuel-economy", "hair-and-eyes"),
    *("mendels-peas", "ship-damage", "sleep-loss", "sleeping-drugs", "speed-of-light", "tooth-growth"),
)
REGRESSIONS = {
    "student-t": "score",
    "log-normal": "life",
    "poisson": "calls",
    "negative-binomial": "visits",
    "ordinal": "rating",
}
"""The examples hold the other families."""
OWN = (*TYPED, *EXAMPLES, *REGRESSIONS)
SHARED = tuple(sorted(f"shared {each.parent.name}" for each in CASES.glob("*/model.txt")))


def model_called(name):
    if name in TYPED:
        return build_model(TYPED[name][0], table_of(TYPED[name][1]))
    if name in EXAMPLES:
        document = example(name)
        return build_model(document.analysis.text, document.sheet.table)
    if name in REGRESSIONS:
        settings = {"outcome": REGRESSIONS[name], "family": name, "predictors": "hours,region"}
        return build_model(prepared("regression", settings, table := table_of(TABLE), {}).text, table)
    folder = CASES / name.removeprefix("shared ")
    return build_model((folder / "model.txt").read_text(), table_of(next(folder.glob("data.*"))))
