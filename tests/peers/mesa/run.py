"""Times one of the benchmark's models in Mesa: MODEL, its numbers, and the number of steps."""

import json
import sys
import time

from flocking import Sky
from schelling import Town
from tally import TalliedModel
from wolf_sheep import Meadow

MODELS: dict[str, type[TalliedModel]] = {"flocking": Sky, "schelling": Town, "wolf-sheep": Meadow}


def main() -> None:
    name, *numbers, steps = sys.argv[1:]
    model = MODELS[name](*map(json.loads, numbers))
    began = time.perf_counter()
    for _ in range(int(steps)):
        model.step()
    seconds = time.perf_counter() - began
    pace = 1e9 * seconds / model.turns
    print(json.dumps({"run_s": seconds, "ns_per_agent_step": pace, "mean_neighbours": model.neighbours()}))


if __name__ == "__main__":
    main()
