"""Time Mesa's batch runner on a sweep of Schelling's model, and print {seconds, runs, content} as JSON."""

import json
import statistics
import sys
import time

from mesa import DataCollector, batch_run

from schelling import Schelling


class Swept(Schelling):
    def __init__(self, rng=None, **size):
        super().__init__(size, rng)
        self.last = size["steps"]
        self.datacollector = DataCollector({"content": lambda model: model.end_state()["content"]})

    def step(self):
        super().step()
        if self.turns == self.last * len(self.agents):
            self.datacollector.collect(self)
            self.running = False


if __name__ == "__main__":
    size, wanted, seeds, workers = json.loads(sys.argv[1])
    started = time.perf_counter()
    rows = batch_run(
        Swept,
        {**size, "wanted": wanted},
        rng=list(range(1, seeds + 1)),
        number_processes=workers,
        display_progress=False,
    )
    seconds = time.perf_counter() - started
    content = [statistics.mean(row["content"] for row in rows if row["wanted"] == each) for each in wanted]
    print(json.dumps({"seconds": seconds, "runs": len(rows), "content": content}))
