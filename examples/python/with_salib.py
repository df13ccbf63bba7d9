"""Has SALib find which of a flock's weights matter to how well it lines up.

python with_salib.py [SAMPLES]
"""

import sys
from pathlib import Path

import pandas as pd
from SALib.analyze import sobol
from SALib.sample.sobol import sample

import dunlin

SCENARIO = Path(__file__).parents[2] / "scenarios/flocking-small.yaml"
RANGES = {"cohere": [0.0, 0.05], "separate": [0.0, 0.05], "match": [0.0, 1.0]}

if __name__ == "__main__":
    problem = {"num_vars": len(RANGES), "names": list(RANGES), "bounds": list(RANGES.values())}
    samples = sample(problem, int(sys.argv[1]) if len(sys.argv) > 1 else 128, calc_second_order=False, seed=0)
    points = pd.DataFrame(samples, columns=[f"agents.bird.algorithm.{name}" for name in RANGES])
    runs = dunlin.evaluate(SCENARIO, points, seeds=8)
    means = runs.groupby("point")["polarisation"].mean().to_numpy()
    indices = sobol.analyze(problem, means, calc_second_order=False, seed=0)
    for name, total, error in zip(RANGES, indices["ST"], indices["ST_conf"], strict=True):
        print(f"{name:10} total effect {total:.2f} ± {error:.2f}")
