"""Runs the files that scenarios name as plugins, and finds the files that those need."""

import ast
import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from dunlin._definition import Definition, definition_of, is_component
from dunlin.errors import DefinitionError

_lock = threading.RLock()
_state = threading.local()
# The modules that plugins have imported from their own folders.
_neighbours: set[str] = set()


def file_being_loaded() -> Path | None:
    return getattr(_state, "file", None)


def load(path: Path) -> list[Definition]:
    """Runs it afresh, so that an edit shows in the next run and no global carries over."""
    module = ModuleType(f"dunlin_plugin_{path.stem}")
    module.__file__ = str(path)
    with _lock, _importing_beside(path):
        # `dataclasses` and `typing` look a class's module up by its name.
        sys.modules[module.__name__] = module
        # An import would take stale bytecode for a file that was edited within the second.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))  # noqa: S102
        exported = vars(module).get("__all__", ())
        classes = {
            value: None
            for name, value in vars(module).items()
            if is_component(value) and (value.__module__ == module.__name__ or name in exported)
        }
        if not classes:
            raise DefinitionError("it defines no component; decorate a class, as with @dunlin.algorithm")
        return [definition_of(cls) for cls in classes]


@contextmanager
def _importing_beside(path: Path) -> Iterator[None]:
    """Lets it import the files beside it as they are now, and leaves no bytecode in a results folder."""
    folder = str(path.parent)
    for name in _neighbours:
        sys.modules.pop(name, None)
    importlib.invalidate_caches()
    earlier = set(sys.modules)
    wrote_no_bytecode = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    sys.path.insert(0, folder)
    _state.file = path
    try:
        yield
    finally:
        _state.file = None
        sys.dont_write_bytecode = wrote_no_bytecode
        sys.path.remove(folder)
        if folder not in sys.path:
            # For an import within a hook.
            sys.path.append(folder)
        _neighbours.clear()
        _neighbours.update(name for name in set(sys.modules) - earlier if _is_in(path.parent, name))


def _is_in(folder: Path, name: str) -> bool:
    stem = folder.joinpath(*name.split("."))
    # Some libraries register objects that are no modules, and that act when they are looked at.
    if not stem.is_dir() and not Path(f"{stem}.py").is_file():
        return False
    module = sys.modules[name]
    return getattr(module, "__file__", None) == f"{stem}.py" or str(stem) in getattr(module, "__path__", ())


def imports(path: Path) -> list[Path]:
    """The files in its folder that its `import` statements lead to, directly or not."""
    found = [path]
    for file in found:
        for parts in _imported_names(file, path.parent):
            for depth in range(1, len(parts) + 1):
                stem = path.parent.joinpath(*parts[:depth])
                for candidate in stem / "__init__.py", stem.with_name(f"{stem.name}.py"):
                    if candidate.is_file() and candidate not in found:
                        found.append(candidate)
    return sorted(found[1:])


def _imported_names(file: Path, root: Path) -> Iterator[tuple[str, ...]]:
    package = file.parent.relative_to(root).parts
    for node in ast.walk(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            module = (*above, *node.module.split(".")) if node.module else above
            yield from ((*module, alias.name) for alias in node.names)
