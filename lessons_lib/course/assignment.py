"""Make an nbgrader course from solved notebooks."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from .hidden_tests import add_hidden_tests, give_points
from .nbgrader_setup import ASSIGNMENT, CONFIG, CONFIG_FILE, convert, require_nbgrader
from .reading import read_notebook
from .refresh import METADATA
from .running import run_exercises, side_by_side


def assign(files: list[Path], target: Path, timeout: int) -> dict[str, list[NotebookNode]]:
    """Build the course in `target`, and list each notebook's exercises.

    Files that are not notebooks go along as they are. If anything fails, nothing is written.
    """
    require_nbgrader()
    if target.is_file() or (target.exists() and any(target.iterdir())):
        raise ValueError(f"{target} is not empty. Each assignment needs a folder of its own.")
    if absent := [path for path in files if not path.is_file()]:
        raise ValueError(
            f"{absent[0]} is neither a lesson's number nor a file. Name each one by itself, as in "
            "`lessons assign 5 6 data.csv`."
        )
    names = [path.name.casefold() for path in files]
    if twice := [path.name for path in files if names.count(path.name.casefold()) > 1]:
        raise ValueError(f"{twice[0]} is named twice.")
    notebooks = {path.stem: read_notebook(path) for path in files if path.suffix == ".ipynb"}
    if not notebooks:
        raise ValueError("Name at least one lesson or notebook.")
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "course"
        source = root / "source" / ASSIGNMENT
        source.mkdir(parents=True)
        (root / CONFIG_FILE).write_text(CONFIG, encoding="utf-8")
        for path in files:
            if path.suffix != ".ipynb":
                shutil.copyfile(path, source / path.name)
        for name, notebook in notebooks.items():
            with _blaming(name):
                add_hidden_tests(notebook, source)
        # The trial has a folder of its own, so that what it writes is not handed out.
        trial = shutil.copytree(source, Path(scratch) / "trial")
        side_by_side(lambda nb: run_exercises(nb, trial, timeout), [*notebooks.values()], "lesson")
        exercises = {}
        for name, notebook in notebooks.items():
            with _blaming(name):
                exercises[name] = give_points(notebook)
            notebook.metadata = nbformat.from_dict(METADATA)
            nbformat.write(notebook, source / f"{name}.ipynb")
        _release(root)
        shutil.copytree(root, target, dirs_exist_ok=True)
    return exercises


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}.ipynb: {error}") from error


def _release(root: Path) -> None:
    from nbgrader.converters import GenerateAssignment

    if problem := convert(GenerateAssignment, root):
        raise ValueError(f"nbgrader could not make the students' notebooks. {problem}")
