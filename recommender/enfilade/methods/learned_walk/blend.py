"""How much each signal counts: a conditional logit with one small hidden layer, drawn toward prior weights."""

from typing import NamedTuple

import numpy as np

HIDDEN, STEPS, BATCH, RATE = 16, 600, 96, 0.02
#: How firmly the direct weights keep to the prior, and the hidden layer to zero, against the summed loss.
PRIOR_PULL, HIDDEN_PULL = 10.0, 10.0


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


def softmax(logits: np.ndarray) -> np.ndarray:
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


def learn(prior: np.ndarray, signals: np.ndarray, allowed: np.ndarray, chosen: np.ndarray) -> Blend:
    """Fit by Adam. `signals` is examples by signals by candidates, of which `chosen` was the visitor's choice."""
    random, count = np.random.default_rng(0), len(chosen)
    shapes = (prior.shape, (HIDDEN, len(prior)), (HIDDEN, 1), (HIDDEN,))
    ends = np.cumsum([np.prod(shape) for shape in shapes])

    def unpacked(flat: np.ndarray) -> Blend:
        return Blend(
            *(part.reshape(shape) for part, shape in zip(np.split(flat, ends), shapes, strict=False))
        )

    weights, centre, pull, gradient, mean, square = np.zeros((6, ends[-1]), np.float32)
    blend, slope = unpacked(weights), unpacked(gradient)
    weights[: len(prior)] = centre[: len(prior)] = prior
    if not count:
        return blend
    blend.inner[:] = random.normal(0, 0.15, blend.inner.shape)
    blend.outer[:] = random.normal(0, 0.1, HIDDEN)
    pull[:], pull[: len(prior)] = HIDDEN_PULL / count, PRIOR_PULL / count
    barred = np.where(allowed, np.float32(0), -np.inf)
    for step in range(1, STEPS + 1):
        picked = random.integers(count, size=min(BATCH, count))
        seen = signals[picked]
        hidden = blend.hidden(seen)
        error = softmax(blend.direct @ seen + blend.outer @ hidden + barred[picked])
        error[np.arange(len(picked)), chosen[picked]] -= 1
        error = error[:, None] / len(picked)
        back = (hidden > 0) * error
        slope.direct[:] = (seen @ error.mT).sum(axis=0)[:, 0]
        slope.outer[:] = (hidden @ error.mT).sum(axis=0)[:, 0]
        slope.inner[:] = (back @ seen.mT).sum(axis=0) * blend.outer[:, None]
        slope.bias[:, 0] = back.sum(axis=0).sum(axis=1) * blend.outer
        gradient += pull * (weights - centre)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = RATE * (1 - (step - 1) / STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        weights -= rate * mean / (np.sqrt(square) + 1e-6)
    return blend
