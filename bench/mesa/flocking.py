"""Flocking on a torus."""

import math

import numpy as np
from mesa import Model
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent

COHESION = 0.03
SEPARATION = 0.015
MATCHING = 0.05
PERSONAL_SPACE = 1


class Bird(ContinuousSpaceAgent):
    def __init__(self, model, position, heading):
        super().__init__(model.space, model)
        self.position = position
        self.velocity = np.array([math.cos(heading), math.sin(heading)])

    def step(self):
        seen, distances = self.get_neighbors_in_radius(self.model.sight)
        if seen:
            offsets = self.space.calculate_difference_vector(self.position, seen)
            pulls = np.where(distances < PERSONAL_SPACE, COHESION - SEPARATION, COHESION)
            velocities = np.array([other.velocity for other in seen])
            heading = self.velocity + (pulls @ offsets + MATCHING * velocities.sum(axis=0)) / len(seen)
            self.velocity = heading / math.hypot(*heading)
        self.position = self.position + self.velocity


class Flocking(Model):
    def __init__(self, size, seed):
        super().__init__(rng=seed)
        side, birds = size["side"], size["birds"]
        self.sight = size["sight"]
        self.turns = 0
        self.space = ContinuousSpace([[0, side], [0, side]], torus=True, random=self.random, n_agents=birds)
        Bird.create_agents(self, birds, self.rng.uniform(0, side, (birds, 2)), self.rng.uniform(0, math.tau, birds))

    def step(self):
        self.turns += len(self.agents)
        self.agents.shuffle_do("step")

    def end_state(self):
        return {"alignment": math.hypot(*np.mean(self.agents.get("velocity"), axis=0))}
