"""What the tests share."""

import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from pandas.testing import assert_frame_equal

import dunlin

ROOT = Path(__file__).parents[2]
SCENARIOS = ROOT / "scenarios"
EXAMPLES = ROOT / "examples/python"

PRELUDE = """
from dataclasses import dataclass, field
import dunlin
"""


def square(algorithm: object, count: int = 4, ticks: int = 5, **sections: Any) -> dict[str, Any]:
    """A group named `bot`, all of whom sense each other."""
    return {
        "stop": {"ticks": ticks},
        "space": {"type": "continuous", "size": [20, 20]},
        "agents": {"bot": {"count": count, "algorithm": algorithm}},
        **sections,
    }


def plugin(source: str, name: str = "rule.py") -> Path:
    file = Path(name).absolute()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(PRELUDE + textwrap.dedent(source))
    return file


def python(*arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True, check=False, timeout=600)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def command(*arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    return python("-m", "dunlin", *arguments, status=status)


def assert_same_tables(first: dunlin.Run, second: dunlin.Run) -> None:
    assert first.tables == second.tables
    for name in first.tables:
        assert_frame_equal(first.table(name), second.table(name), check_exact=True, obj=name)
