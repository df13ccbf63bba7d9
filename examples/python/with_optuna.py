"""Has Optuna find the flock that lines up best.

python with_optuna.py [TRIALS]
"""

import sys
from pathlib import Path

import optuna

import dunlin

SCENARIO = Path(__file__).parents[2] / "scenarios/flocking-small.yaml"


def polarisation(trial: optuna.Trial) -> float:
    point = {
        "agents.bird.algorithm.cohere": trial.suggest_float("cohere", 0.0, 0.1),
        "agents.bird.algorithm.match": trial.suggest_float("match", 0.01, 1.0, log=True),
    }
    return float(dunlin.evaluate(SCENARIO, [point], seeds=8)["polarisation"].mean(skipna=False))


if __name__ == "__main__":
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(polarisation, n_trials=int(sys.argv[1]) if len(sys.argv) > 1 else 40)
    print(f"Best polarisation: {study.best_value:.3f}, with {study.best_params}")
