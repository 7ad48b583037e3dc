"""Schelling's segregation on a bounded grid."""

from mesa import Model
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid


class Resident(CellAgent):
    def __init__(self, model, cell, group):
        super().__init__(model)
        self.cell = cell
        self.group = group

    def is_content(self):
        group = self.group
        around = self.cell.get_neighborhood(self.model.radius).agents
        return [other.group for other in around].count(group) >= self.model.wanted

    def step(self):
        if not self.is_content():
            self.cell = self.model.grid.select_random_empty_cell()


class Schelling(Model):
    def __init__(self, size, seed):
        super().__init__(rng=seed)
        self.radius = size["radius"]
        self.wanted = size["wanted"]
        self.turns = 0
        self.grid = OrthogonalMooreGrid((size["side"], size["side"]), torus=False, capacity=1, random=self.random)
        for index, cell in enumerate(self.random.sample(self.grid.all_cells.cells, size["agents"])):
            Resident(self, cell, index % 2)

    def step(self):
        self.turns += len(self.agents)
        self.agents.shuffle_do("step")

    def end_state(self):
        return {"content": sum(resident.is_content() for resident in self.agents) / len(self.agents)}
