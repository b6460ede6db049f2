"""A point under a Gaussian mixture: weight × density for each component, and Bayes' rule."""

import math
from decimal import Decimal

import numpy as np

from clustering.algorithms.gaussian_mixture.algorithm import MixtureResult
from clustering.algorithms.gaussian_mixture.kernels import Mixture
from clustering.arrays import Floats
from clustering.locales import Words
from clustering.tabs.answers import Answer, Note
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject


def explain_posteriors(subject: Subject[MixtureResult, Mixture]) -> Answer:
    mixture = subject.fact
    # Decimals, as the density of a far component is too small for a float.
    densities = [Decimal(log).exp() for log in _log_densities(mixture, subject.place)]
    products = [Decimal(weight) * density for weight, density in zip(mixture.weights, densities, strict=True)]
    posteriors = mixture.posteriors_of(subject.place[None])[0]
    ranking = Ranking(subject, -posteriors, subject.cluster)
    best = ranking.best

    def cells(each: int) -> list[Words]:
        weight, posterior = f"{mixture.weights[each]:.3f}", f"{posteriors[each]:.3f}"
        return [each, weight, _short(densities[each]), _short(products[each]), posterior]

    header = [subject.say(name) for name in ("component", "weight", "density", "product", "posterior")]
    says = [subject.say("likeliest", index=best), *ranking.ties()]
    bayes = subject.say(
        "bayes", product=_short(products[best]), total=_short(sum(products, Decimal())), share=cells(best)[-1]
    )
    blocks = Note(says), ranking.table(header, cells), Note([bayes, *subject.caveats()])
    return Answer(blocks, layers=ranking.lines(mixture.centers))


def _log_densities(mixture: Mixture, place: Floats) -> Floats:
    factors = np.linalg.cholesky(mixture.covariances)
    whitened = np.linalg.solve(factors, (place - mixture.centers)[..., None])[..., 0]
    spreads = math.sqrt(2 * math.pi) * factors.diagonal(axis1=1, axis2=2)
    logs: Floats = -(whitened**2 / 2 + np.log(spreads)).sum(axis=1)
    return logs


def _short(value: Decimal) -> str:
    return format(value, ".3g" if 0.001 <= value < 1000 else ".1e") if value else "0"
