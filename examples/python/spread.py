"""Learns to cover landmarks, with NumPy alone: evolution strategies on one small network that all agents share.

python spread.py [GENERATIONS]
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dunlin import rl

Floats = NDArray[np.float64]

SCENARIO = Path(__file__).with_name("spread.yaml")
TICKS = 25
TOUCHING = 0.3
HIDDEN = 16
PAIRS = 24
EPISODES = 8
NOISE = 0.1
LEARNING_RATE = 0.04
FRESH_SEEDS = 1_000_000


def reward(state: rl.State) -> Floats:
    """Half for how far each landmark is from its nearest agent, and half for an agent's own collisions."""
    uncovered = state.item_distances("landmark").min(axis=1).sum(axis=1, keepdims=True)
    # Each agent touches itself.
    collisions = (state.distances() < TOUCHING).sum(axis=2) - 1
    rewards: Floats = -0.5 * (uncovered + collisions)
    return rewards


def act(weights: Floats, observations: NDArray[np.float32]) -> Floats:
    """Each world has its own row of weights."""
    worlds, _, inputs = observations.shape
    first = weights[:, : inputs * HIDDEN].reshape(worlds, inputs, HIDDEN)
    second = weights[:, inputs * HIDDEN :].reshape(worlds, HIDDEN, 2)
    return np.tanh(np.tanh(observations @ first) @ second)


def play(env: rl.BatchedEnv, seeds: NDArray[np.int64], weights: Floats | None) -> Floats:
    """The return of one episode in each world. With no weights, the agents act at random."""
    chance = np.random.default_rng(0)
    observations = env.reset(seeds)
    returns = np.zeros(env.worlds)
    for _ in range(TICKS):
        if weights is None:
            step = env.step(chance.uniform(-1, 1, (env.worlds, len(env.agents), 2)))
        else:
            step = env.step(act(weights, observations))
        returns += step.rewards.mean(axis=1)
        observations = step.observations
    return returns


def train(generations: int) -> Floats:
    chance = np.random.default_rng(0)
    env = rl.batched_env(SCENARIO, "agent", 2 * PAIRS * EPISODES, reward=reward)
    weights = chance.normal(0, 0.1, (len(env.observation_names) + 2) * HIDDEN)
    for generation in range(generations):
        noise = chance.normal(size=(PAIRS, len(weights)))
        noise = np.vstack([noise, -noise])
        # All candidates meet the same worlds, so that their ranks owe less to luck.
        seeds = np.tile(generation * EPISODES + np.arange(EPISODES), 2 * PAIRS)
        returns = play(env, seeds, np.repeat(weights + NOISE * noise, EPISODES, axis=0))
        scores = returns.reshape(2 * PAIRS, EPISODES).mean(axis=1)
        ranks = scores.argsort().argsort() / (len(scores) - 1) - 0.5
        weights += LEARNING_RATE / NOISE * (ranks @ noise) / len(noise)
    return weights


def main() -> None:
    weights = train(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
    env = rl.batched_env(SCENARIO, "agent", 500, reward=reward)
    seeds = FRESH_SEEDS + np.arange(env.worlds)
    trained = play(env, seeds, np.tile(weights, (env.worlds, 1)))
    random = play(env, seeds, None)
    error = (trained - random).std(ddof=1) / np.sqrt(env.worlds)
    print(
        f"Mean return on {env.worlds} fresh seeds: trained {trained.mean():.2f}, random {random.mean():.2f}"
    )
    print(f"The trained policy is ahead by {(trained - random).mean():.2f} ± {1.96 * error:.2f} (95%)")


if __name__ == "__main__":
    main()
