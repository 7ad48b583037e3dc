"""Wolves, sheep and grass on a bounded grid."""

import numpy as np
from mesa import Model
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid


class Animal(CellAgent):
    gain: int
    least_energy: int

    def __init__(self, model, cell, energy, breeding):
        super().__init__(model)
        self.cell = cell
        self.energy = energy
        self.breeding = breeding

    def eat(self):
        """Take food from the cell, and say whether there was any."""
        raise NotImplementedError

    def step(self):
        self.cell = self.cell.neighborhood.select_random_cell()
        self.energy -= 1
        if self.eat():
            self.energy += self.gain
        if self.energy < self.least_energy:
            self.remove()
        elif self.random.random() < self.breeding:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy, self.breeding)


class Sheep(Animal):
    gain = 5
    least_energy = 1

    def eat(self):
        if self.cell.countdown > 0:
            return False
        self.cell.countdown = self.model.regrowth
        return True


class Wolf(Animal):
    gain = 13
    least_energy = 0

    def eat(self):
        prey = [animal for animal in self.cell.agents if isinstance(animal, Sheep)]
        if not prey:
            return False
        self.random.choice(prey).remove()
        return True


class WolfSheep(Model):
    def __init__(self, size, seed):
        super().__init__(rng=seed)
        shape = (size["side"], size["side"])
        self.regrowth = size["regrowth"]
        self.turns = 0
        self.grid = OrthogonalMooreGrid(shape, torus=False, random=self.random)

        # Grass is a property layer, not an agent a cell, so that it regrows in one array operation.
        self.grass = self.grid.create_property_layer("countdown", default_value=0, dtype=int)
        self.grass.data = np.where(self.rng.random(shape) < 0.5, 0, self.rng.integers(1, self.regrowth + 1, shape))

        self.scatter(Sheep, size["sheep"], size["sheepBreeding"])
        self.scatter(Wolf, size["wolves"], size["wolfBreeding"])

    def scatter(self, species, count, breeding):
        for cell in self.random.choices(self.grid.all_cells.cells, k=count):
            species(self, cell, float(self.random.randint(1, 2 * species.gain)), breeding)

    def step(self):
        for species in (Sheep, Wolf):
            if herd := self.agents_by_type.get(species):
                self.turns += len(herd)
                herd.shuffle_do("step")
        countdown = self.grass.data
        countdown -= countdown > 0

    def end_state(self):
        return {
            "sheep": len(self.agents_by_type.get(Sheep, ())),
            "wolves": len(self.agents_by_type.get(Wolf, ())),
            "grass": int((self.grass.data == 0).sum()),
        }
