"""Flocking on a torus, in random order."""

import math
from statistics import fmean

import numpy as np
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent

from tally import TalliedModel


class Sky(TalliedModel):
    def __init__(self, birds: int, side: float, radius: float) -> None:
        super().__init__(seed=0)
        self.radius = radius
        self.space = ContinuousSpace([[0, side], [0, side]], torus=True, random=self.random, n_agents=birds)
        for _ in range(birds):
            Bird(self, side)

    def step(self) -> None:
        self.turns += len(self.agents)
        self.agents.shuffle_do("step")

    def neighbours(self) -> float:
        return fmean(len(bird.get_neighbors_in_radius(self.radius)[0]) for bird in self.agents)


class Bird(ContinuousSpaceAgent):
    def __init__(self, sky: Sky, side: float) -> None:
        super().__init__(sky.space, sky)
        self.position = sky.rng.uniform(0, side, 2)
        angle = sky.random.uniform(0, math.tau)
        self.heading = np.array([math.cos(angle), math.sin(angle)])

    def step(self) -> None:
        others, distances = self.get_neighbors_in_radius(self.model.radius)
        if others:
            offsets = self.space.calculate_difference_vector(self.position, agents=others)
            weights = np.where(distances < 1, 0.03 - 0.015, 0.03)
            flow = np.sum([other.heading for other in others], axis=0)
            turned = self.heading + (weights @ offsets + 0.05 * flow) / len(others)
            self.heading = turned / math.hypot(*turned)
        self.position = self.position + self.heading
