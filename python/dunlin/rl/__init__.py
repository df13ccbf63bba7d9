"""Learning environments, in which one group's actions come from outside.

The other groups, the radio and the faults run as the scenario says.
"""

from dunlin.rl._batched import BatchedEnv, Step, batched_env
from dunlin.rl._parallel import ParallelEnv, parallel_env
from dunlin.rl._state import State
from dunlin.rl._task import gain

__all__ = ["BatchedEnv", "ParallelEnv", "State", "Step", "batched_env", "gain", "parallel_env"]
