"""How much each signal counts: a conditional logit with one small hidden layer, drawn toward prior weights."""

from typing import NamedTuple

import numpy as np

#: Blends that are fitted apart and averaged, and the hidden units of each.
MEMBERS, HIDDEN = 5, 10
PASSES, MOST_STEPS, BATCH, RATE = 6, 300, 96, 0.015
#: How firmly the direct weights keep to the prior, and the hidden layer to zero, against the summed loss.
PRIOR_PULL, HIDDEN_PULL = 50.0, 20.0


class Blend(NamedTuple):
    direct: np.ndarray  # per signal
    inner: np.ndarray  # hidden units by signals
    bias: np.ndarray  # hidden units by one
    outer: np.ndarray  # per hidden unit

    def hidden(self, signals: np.ndarray) -> np.ndarray:
        return np.maximum(self.inner @ signals + self.bias, 0)

    def keeping(self, mask: np.ndarray) -> "Blend":
        """The same blend, blind to the signals at which the mask is zero."""
        return Blend(self.direct * mask, self.inner * mask, self.bias, self.outer)

    def __call__(self, signals: np.ndarray) -> np.ndarray:
        return self.direct @ signals + self.outer @ self.hidden(signals)


class Examples(NamedTuple):
    signals: np.ndarray  # examples by signals by candidates
    barred: np.ndarray  # examples by candidates: zero, or minus infinity for a work already seen
    chosen: np.ndarray  # the candidate that the visitor chose


def softmax(logits: np.ndarray) -> np.ndarray:
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


def learn(prior: np.ndarray, examples: Examples | None) -> Blend:
    """The blend that best predicts the examples' choices. Their signals are standardised in place."""
    if examples is None:
        return Blend(prior, *(np.zeros(shape, np.float32) for shape in ((0, len(prior)), (0, 1), 0)))
    signals = examples.signals
    some = signals[:: 1 + len(signals) // 500]
    middle, spread = some.mean(axis=(0, 2))[:, None], some.std(axis=(0, 2)) + 0.1
    signals -= middle
    signals /= spread[:, None]
    members = [_descend(prior * spread, examples, np.random.default_rng(seed)) for seed in range(MEMBERS)]
    direct = np.mean([member.direct for member in members], axis=0)
    inner, bias, outer = (np.concatenate(part) for part in list(zip(*members, strict=True))[1:])
    return Blend(direct / spread, inner / spread, bias - inner / spread @ middle, outer / MEMBERS)


def gradient(blend: Blend, examples: Examples) -> Blend:
    """Of the mean log loss."""
    signals, barred, chosen = examples
    hidden = blend.hidden(signals)
    error = softmax(blend.direct @ signals + blend.outer @ hidden + barred)
    error[np.arange(len(chosen)), chosen] -= 1
    error = error[..., None] / len(chosen)
    back = (hidden > 0) * error.mT
    return Blend(
        (signals @ error).sum(axis=0)[:, 0],
        (back @ signals.mT).sum(axis=0) * blend.outer[:, None],
        (back.sum(axis=0).sum(axis=1) * blend.outer)[:, None],
        (hidden @ error).sum(axis=0)[:, 0],
    )


def _descend(prior: np.ndarray, examples: Examples, random: np.random.Generator) -> Blend:
    """Adam, at a rate that falls to zero."""
    count, size = len(examples.chosen), len(prior)
    ends = np.cumsum([size, HIDDEN * size, HIDDEN, HIDDEN])
    weights, centre, pull, mean, square = np.zeros((5, ends[-1]), np.float32)
    direct, inner, bias, outer = np.split(weights, ends[:-1])
    blend = Blend(direct, inner.reshape(HIDDEN, size), bias[:, None], outer)
    weights[:] = random.normal(0, 0.1, len(weights))
    direct[:] = centre[:size] = prior
    pull[:], pull[:size] = HIDDEN_PULL / count, PRIOR_PULL / count
    steps = min(MOST_STEPS, 60 + PASSES * count // BATCH)
    for step in range(1, steps + 1):
        picked = random.choice(count, min(BATCH, count), replace=False)
        slope = gradient(blend, Examples(*(part[picked] for part in examples)))
        whole = np.concatenate(slope, axis=None) + pull * (weights - centre)
        mean += 0.1 * (whole - mean)
        square += 0.01 * (whole**2 - square)
        rate = RATE * (1 - (step - 1) / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        weights -= rate * mean / (np.sqrt(square) + 1e-6)
    return blend
