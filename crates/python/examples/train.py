"""Trains a small network on exact labels, and examines it as a player.

It builds the endings of `standard` with up to six men a side, unless they are there.
"""

import argparse
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

import merels
from merels.arrays import Batch

HIDDEN = (256, 64)
BATCH = 256
RATE = 3e-3

Floats = NDArray[np.float32]


class Network:
    """A perceptron that gives the chances of a loss, a draw and a win, and learns by Adam."""

    def __init__(self, inputs: int, dice: np.random.Generator) -> None:
        sizes = [inputs, *HIDDEN, 3]
        self.weights = [
            dice.normal(0, (2 / fan_in) ** 0.5, (fan_in + 1, fan_out)).astype(np.float32)
            for fan_in, fan_out in pairwise(sizes)
        ]
        self.moments = [np.zeros((2, *layer.shape), np.float32) for layer in self.weights]

    def layers(self, inputs: Floats) -> list[Floats]:
        """The inputs, each hidden layer, and the chances. The last row of weights is a bias."""
        layers = [inputs]
        for weights in self.weights[:-1]:
            layers.append(np.maximum(layers[-1] @ weights[:-1] + weights[-1], 0))
        logits = layers[-1] @ self.weights[-1][:-1] + self.weights[-1][-1]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [*layers, odds / odds.sum(axis=1, keepdims=True)]

    def learn(self, inputs: Floats, outcomes: NDArray[np.int8], rate: float) -> None:
        """One step down the cross-entropy."""
        *layers, error = self.layers(inputs)
        error[np.arange(len(inputs)), outcomes + 1] -= 1
        for layer, weights, (mean, square) in reversed(
            list(zip(layers, self.weights, self.moments, strict=True))
        ):
            slope = np.vstack([layer.T @ error, error.sum(axis=0)])
            error = (error @ weights[:-1].T) * (layer > 0)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square + 1e-12)
            weights -= rate * mean / np.sqrt(square)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="where the tables are kept")
    parser.add_argument("--positions", type=int, default=1_500_000, help="how many to learn from")
    parser.add_argument("--men", type=int, default=6, help="the most that a side has")
    arguments = parser.parse_args()

    engine = merels.Engine("standard", db=arguments.folder)
    engine.build(up_to=arguments.men)
    encoding, dice = engine.encoding, np.random.default_rng(0)

    def features(batch: Batch) -> Floats:
        """The two planes of men. The others never change once the hands are empty."""
        return encoding.planes(batch)[:, :2].reshape(len(batch), -1)

    # Most positions are draws, so each outcome gets a third of the labels.
    each, men = arguments.positions // 3, range(arguments.men + 1)
    samples = [
        engine.sample(each, seed=1, men=men, outcome="loss"),
        engine.sample(each, seed=2, men=men, outcome="draw"),
        engine.sample(each, seed=3, men=men, outcome="win"),
    ]
    batch = np.concatenate([sample.batch for sample in samples])
    outcomes = np.concatenate([sample.outcomes for sample in samples])

    network = Network(features(batch[:1]).shape[1], dice)
    steps = np.array_split(dice.permutation(len(batch)), len(batch) // BATCH)
    for step, rows in enumerate(steps):
        symmetries = dice.integers(len(encoding.point_images), size=len(rows))
        inputs = features(encoding.mirror(batch[rows], symmetries))
        network.learn(inputs, outcomes[rows], RATE * (1 - step / len(steps)))

    def agent(position: merels.Position) -> merels.Move:
        """Ends the game if it can, and otherwise leaves the opponent the worst prospects."""
        moves = position.legal_moves()
        after = [position.play(move) for move in moves]
        chances = network.layers(features(engine.batch(after)))[-1]
        prospects = np.where([it.is_over() for it in after], -2, chances[:, 2] - chances[:, 0])
        return moves[int(prospects.argmin())]

    print(merels.examine(agent, engine, engine.sample(10_000, seed=4, men=men).batch))


if __name__ == "__main__":
    main()
