"""Time a Mesa model on seeds 1 to SEEDS, and print a JSON array of {seconds, turns, end}."""

import argparse
import gc
import json
import time

from flocking import Flocking
from schelling import Schelling
from wolf_sheep import WolfSheep

MODELS = {"schelling": Schelling, "flocking": Flocking, "wolf-sheep": WolfSheep}


def measure(model_class, size, seed):
    """Time set-up and steps, but neither the last run's garbage nor the end state."""
    gc.collect()
    started = time.perf_counter()
    model = model_class(size, seed)
    model.run_for(size["steps"])
    seconds = time.perf_counter() - started
    return {"seconds": seconds, "turns": model.turns, "end": model.end_state()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("size", type=json.loads, help="one size from bench/floors/sizes.json, as JSON text")
    parser.add_argument("seeds", type=int, help="how many seeds to run")
    arguments = parser.parse_args()
    seeds = range(1, arguments.seeds + 1)
    print(json.dumps([measure(MODELS[arguments.model], arguments.size, seed) for seed in seeds]))


if __name__ == "__main__":
    main()
