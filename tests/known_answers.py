"""Work out the self-test's known answers with NumPy and SciPy alone: `python -m tests.known_answers`.

Each example's posterior is written out again here. Nothing is imported from the program.
"""

import csv
from pathlib import Path

import numpy as np
import tomli_w
from scipy import optimize, special, stats

RESOURCES = Path(__file__).parents[1] / "resources"
DRAWS = 400_000
normal = stats.norm.logpdf


def columns(example):
    with (RESOURCES / "examples" / example / "data.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    found = [np.array(each) for each in zip(*rows, strict=True)]
    return [each.astype(float) if each[0].lstrip("-")[0].isdigit() else each for each in found]


def exact(quantity, mean, sd):
    return {"quantity": quantity, "mean": float(mean), "sd": float(sd), "error": 0.0, "source": "closed form"}


def closed(quantity, distribution):
    return exact(quantity, distribution.mean(), distribution.std())


def weighted(quantity, value, log_density, start):
    """Importance sampling from a wide t distribution, which is fitted again to its own weighted draws."""
    found = optimize.minimize(lambda point: -log_density(*point[:, None, None]).sum(), start)
    centre, shape, random = found.x, found.hess_inv, np.random.default_rng(1)
    for count in (*[10_000] * 8, DRAWS):
        proposal = stats.multivariate_t(centre, 1.3 * shape, df=5, seed=random)
        points = proposal.rvs(count)
        with np.errstate(all="ignore"):
            logs = np.concatenate([log_density(*part.T[:, :, None]).ravel() for part in np.split(points, 20)])
        weights = special.softmax(np.nan_to_num(logs, nan=-np.inf) - proposal.logpdf(points))
        centre, shape = weights @ points, np.cov(points.T, aweights=weights)
    values = value(*points.T)
    mean = weights @ values
    sd, error = np.sqrt(weights @ (values - mean) ** 2), np.linalg.norm(weights * (values - mean))
    assert error < 0.005 * sd, quantity
    rounded = {"mean": float(f"{mean:.9g}"), "sd": float(f"{sd:.4g}"), "error": float(f"{error:.2g}")}
    return {"quantity": quantity, **rounded, "source": f"importance sampling, {DRAWS:,} draws"}


def total(terms):
    return terms.sum(axis=1, keepdims=True)


def half_normal(log_value, sd):
    """With the Jacobian of the logarithm."""
    return normal(np.exp(log_value), 0, sd) + log_value


def first(value, *_):
    return value


def hierarchy(example, sd_of_mu, log_prior_of_tau):
    _, y, se = columns(example)

    def density(mu, tau):
        return normal(mu, 0, sd_of_mu) + log_prior_of_tau(tau) + total(normal(y, mu, np.hypot(se, np.exp(tau))))

    return weighted("mu", first, density, [0, 0])


def one_sample(y, centre, sd, scale):
    def density(mu, sigma):
        return normal(mu, centre, sd) + half_normal(sigma, scale) + total(normal(y, mu, np.exp(sigma)))

    return weighted("mu", first, density, [y.mean(), np.log(y.std())])


def birth_weights():
    low, weight, smoking, tension = columns("birth-weights")

    def density(smokes, slope, tense, baseline):
        odds = baseline + slope * (weight - 130) + smokes * (smoking == "yes") + tense * (tension == "yes")
        prior = normal(slope, 0, 0.082) + sum(normal(each, 0, 2.5) for each in (smokes, tense, baseline))
        return prior + total(special.log_expit(np.where(low == "yes", odds, -odds)))

    return weighted("smoking_yes", first, density, [0, 0, 0, 0])


def cherry_trees():
    x, y = columns("cherry-trees")

    def density(angle, mean_x, mean_y, sd_x, sd_y):
        rho, u, v = np.tanh(angle), (x - mean_x) / np.exp(sd_x), (y - mean_y) / np.exp(sd_y)
        prior = 3 * np.log1p(-(rho**2)) + normal(mean_x, 13, 16) + normal(mean_y, 76, 32)
        prior = prior + normal(sd_x, 1.14, 1.5) + normal(sd_y, 1.85, 1.5)
        squares = (u**2 - 2 * rho * u * v + v**2) / (1 - rho**2)
        return prior - total(sd_x + sd_y + (np.log1p(-(rho**2)) + squares) / 2)

    return weighted("rho", lambda angle, *_: np.tanh(angle), density, [0.5, 13, 76, 1, 2])


def chick_feeds():
    y, feed = columns("chick-feeds")
    groups = [y[feed == name] for name in dict.fromkeys(feed)]

    def density(*point):
        each = zip(groups, point, strict=False)
        terms = (normal(mu, 260, 390) + total(normal(group, mu, np.exp(point[-1]))) for group, mu in each)
        return half_normal(point[-1], 200) + sum(terms)

    return weighted("mu[horsebean]", first, density, [*map(np.mean, groups), 4])


def dose_response():
    dose, animals, deaths = columns("dose-response")

    def density(alpha, beta):
        chance = special.expit(alpha + np.exp(beta) * dose)
        return normal(alpha, 0, 5) + normal(beta, 2, 1) + total(stats.binom.logpmf(deaths, animals, chance))

    return weighted("alpha", first, density, [0, 2])


def fuel_economy():
    _, y, weight, power, gearbox = columns("fuel-economy")

    def density(heavy, strong, automatic, baseline, sigma):
        mean = baseline + heavy * (weight - 3200) / 1000 + strong * (power - 150) + automatic * (gearbox == "automatic")
        prior = normal(heavy, 0, 15) + normal(strong, 0, 0.22) + normal(automatic, 0, 30) + normal(baseline, 20, 15)
        return prior + half_normal(sigma, 15) + total(normal(y, mean, np.exp(sigma)))

    return weighted("slope_weight", lambda heavy, *_: heavy / 1000, density, [-3, 0, 0, 20, 1])


def pumps():
    _, failures, time = columns("pumps")

    def density(alpha, beta):
        counts = stats.nbinom.logpmf(failures, np.exp(alpha), 1 / (1 + time / np.exp(beta)))
        return alpha - np.exp(alpha) + 0.1 * beta - np.exp(beta) + total(counts)

    return weighted("alpha", lambda alpha, _: np.exp(alpha), density, [0, 0])


def sleep_loss():
    """Every subject has the same days, so each one's least-squares line and its residuals are sufficient."""
    y, days, _ = (each.reshape(18, 10) for each in columns("sleep-loss"))
    assert (days == days[0]).all()
    design = np.column_stack([np.ones(10), days[0] - 4])
    (levels, slopes), squares, *_ = np.linalg.lstsq(design, y.T)
    unit = np.linalg.inv(design.T @ design)

    def density(slope, baseline, tau, tau_slope, sigma):
        a, b, c = (np.exp(2 * sigma) * each for each in (unit[0, 0], unit[0, 1], unit[1, 1]))
        a, c, u, v = a + np.exp(2 * tau), c + np.exp(2 * tau_slope), levels - baseline, slopes - slope
        lines = total(np.log(a * c - b**2) + (c * u**2 - 2 * b * u * v + a * v**2) / (a * c - b**2))
        prior = normal(slope, 0, 49) + normal(baseline, 300, 140) + half_normal(tau, 56) + half_normal(tau_slope, 20)
        return prior + half_normal(sigma, 140) - lines / 2 - 18 * 8 * sigma - squares.sum() / np.exp(2 * sigma) / 2

    return weighted("slope", first, density, [10, 290, 3.5, 2, 3])


def tooth_growth():
    y, supplement = columns("tooth-growth")
    groups = y[supplement == "orange juice"], y[supplement == "ascorbic acid"]

    def density(*point):
        each = zip(groups, point[:2], point[2:], strict=True)
        return sum(normal(mu, 11, 22) + half_normal(s, 11) + total(normal(g, mu, np.exp(s))) for g, mu, s in each)

    return weighted("difference", lambda one, other, *_: one - other, density, [13, 8, 1, 1])


def known_answers():
    (wings,), (_, attacks, patients) = columns("midge-wings"), columns("aspirin")
    precision, arms = 1 / 0.08**2 + 9 / 0.13**2, stats.beta(1 + attacks, 1 + patients - attacks)
    (violet, plants), counts = columns("mendels-peas"), columns("hair-and-eyes")[2]
    kind, _, _, months, damage = columns("ship-damage")
    one, other = columns("sleeping-drugs")
    return {
        "midge-wings": exact("mu", (1.95 / 0.08**2 + wings.sum() / 0.13**2) / precision, precision**-0.5),
        "aspirin": exact("difference", -np.diff(arms.mean())[0], np.sqrt(arms.var().sum())),
        "bcg-vaccine": hierarchy("bcg-vaccine", 5.2, lambda tau: half_normal(tau, 1.4)),
        "birth-weights": birth_weights(),
        "cherry-trees": cherry_trees(),
        "chick-feeds": chick_feeds(),
        "dose-response": dose_response(),
        **{
            name: hierarchy(name, 5, lambda tau: stats.cauchy.logpdf(np.exp(tau), 0, 5) + tau)
            for name in ("eight-schools", "school-coaching")
        },
        "fuel-economy": fuel_economy(),
        "globe-tosses": closed("p", stats.beta(7, 4)),
        "hair-and-eyes": closed("share[1]", stats.beta(1 + counts[0], 15 + counts[1:].sum())),
        "mendels-peas": closed("p", stats.beta(1 + violet[0], 1 + plants[0] - violet[0])),
        "nuisance-calls": closed("lambda", stats.gamma(21, scale=1 / 6)),
        "pumps": pumps(),
        "ship-damage": closed(
            "rate[A]", stats.gamma(1 + damage[kind == "A"].sum(), scale=1 / (78 + months[kind == "A"].sum()))
        ),
        "sleep-loss": sleep_loss(),
        "sleeping-drugs": one_sample(other - one, 0, 10, 3.1),
        "speed-of-light": one_sample(columns("speed-of-light")[0], 299850, 400, 200),
        "tooth-growth": tooth_growth(),
    }


if __name__ == "__main__":
    head = (
        "# A posterior mean and sd for each example, worked out with NumPy and SciPy alone by tests/known_answers.py.\n"
        "# `error` is the standard error of that mean.\n\n"
    )
    (RESOURCES / "self-test" / "known-answers.toml").write_text(head + tomli_w.dumps(known_answers()), encoding="utf-8")
