"""Sort a learning platform's export by student, and make a clean copy of each notebook."""

import re
import unicodedata
from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .reading import read_notebook

PLATFORMS = [
    re.compile(r"(.+_\d+)_assignsubmission_"),  # Moodle: name_participant_assignsubmission_file_...
    re.compile(r".+_([^_]+)_attempt_\d{4}-"),  # Blackboard: title_username_attempt_date_...
    re.compile(r"([^_]+)(?:_LATE|_late)?(_\d+)_\d+_"),  # Canvas: name_user_attachment_...
]


@dataclass
class Submission:
    """What one student handed in, by the name of the assignment's notebook."""

    student: str
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        """The student's name, made safe as a file name and kept distinct."""
        safe = re.sub(r"[^\w ,'()-]", "_", self.student)[:60].strip()
        digest = sha256(self.student.encode()).hexdigest()[:6]
        return safe if safe == self.student else f"{safe}_{digest}"


def collect(folder: Path, released: dict[str, NotebookNode]) -> list[Submission]:
    """One submission for each student in `folder`, and one more for each second version."""
    files: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        if _visible(entry.relative_to(folder)):
            inside = sorted(entry.rglob("*")) if entry.is_dir() else [entry]
            files[student_name(entry, list(released))] += [
                path for path in inside if not path.is_dir() and _visible(path.relative_to(folder))
            ]
    found = [each for name in files for each in _sort(name, files[name], folder, released)]
    if len(files) == 1 and len(found) > 2 and (inner := folder / found[0].student).is_dir():
        raise ValueError(
            f"{inner} seems to hold the whole class, not one student. Name it instead."
        )
    return found


def student_name(entry: Path, notebooks: list[str]) -> str:
    """Whose file or folder this is.

    >>> student_name(Path("Zoë Ng_4711_assignsubmission_file_week 1.ipynb"), ["week 1"])
    'Zoë Ng_4711'
    """
    name = _text(entry.name if entry.is_dir() else entry.stem)
    for platform in PLATFORMS:
        if found := platform.match(name):
            return "".join(found.groups())
    for notebook in sorted(map(_text, notebooks), key=len, reverse=True):
        name = re.sub(rf"[ _-]+{re.escape(notebook)}$|^{re.escape(notebook)}[ _-]+", "", name)
    return name or _text(entry.name)


def _text(name: str) -> str:
    """A file name as text. Some systems split accents off, and old archives garble them."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _visible(path: Path) -> bool:
    return not any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _sort(
    student: str, paths: list[Path], folder: Path, released: dict[str, NotebookNode]
) -> list[Submission]:
    first = Submission(student)
    versions = [first]
    notebooks = [path for path in paths if path.suffix.lower() == ".ipynb"]
    for path in notebooks:
        file, owner = _text(path.relative_to(folder).as_posix()), first
        try:
            theirs = read_notebook(path)
            name = max(released, key=lambda name: _likeness(theirs, released[name]))
            if not _likeness(theirs, released[name])[0]:
                raise ValueError(f"{path.name} has none of this assignment's exercises.")
        except (ValueError, OSError) as error:
            first.files.append(file)
            first.problems.append(_text(str(error)))
            continue
        if name in first.notebooks:
            versions.append(owner := Submission(f"{student} ({file})"))
            for each in (first, owner):
                each.problems.append(f"There is more than one version of {name}; each has a row.")
        owner.files.append(file)
        owner.notebooks[name] = _restored(theirs, released[name], owner.problems)
    if not notebooks:
        first.files = [_text(path.relative_to(folder).as_posix()) for path in paths]
        first.problems.append("No notebook (.ipynb) was handed in.")
    elif len(released) > 1:
        first.problems += [
            f"{name} is missing." for name in released if name not in first.notebooks
        ]
    if len(first.notebooks) < len(released):
        first.problems += [
            f"{_text(path.name)} was not opened. Unpack it into a folder of the same name."
            for path in paths
            if path.suffix.lower() == ".zip"
        ]
    return versions


def _positions(theirs: NotebookNode, ours: NotebookNode) -> dict[int, int]:
    """Where each cell that nbgrader knows stands in the student's notebook.

    Some editors drop nbgrader's marks, so a locked cell is also known by its text.
    """
    marked = {_grade_id(cell): k for k, cell in enumerate(theirs.cells)}
    written = {cell.source.strip(): k for k, cell in enumerate(theirs.cells)}
    found: dict[int, int] = {}
    for k, cell in enumerate(ours.cells):
        if name := _grade_id(cell):
            text = cell.source.strip() if cell.metadata.nbgrader.locked else ""
            position = marked.get(name, written.get(text) if text else None)
            if position is not None and position not in found.values():
                found[k] = position
    return found


def _grade_id(cell: NotebookNode) -> str:
    marks = cell.metadata.get("nbgrader")
    return str(marks.get("grade_id", "")) if isinstance(marks, dict) else ""


def _likeness(theirs: NotebookNode, ours: NotebookNode) -> tuple[int, int]:
    """How many check cells, and how many cells in all, two notebooks share."""
    checks = sum(ours.cells[k].metadata.nbgrader.grade for k in _positions(theirs, ours))
    same = len({cell.source for cell in theirs.cells} & {cell.source for cell in ours.cells})
    return (checks or int(same > len(ours.cells) / 2)), same


def _restored(theirs: NotebookNode, ours: NotebookNode, problems: list[str]) -> NotebookNode:
    """The student's text with our marks and locked cells, and nothing else of their file.

    nbgrader trusts the marks that it finds, and gives up on a notebook whose marks are damaged.
    """
    cells = [
        (new_code_cell if cell.cell_type == "code" else new_markdown_cell)(cell.source)
        for cell in theirs.cells
    ]
    positions = _positions(theirs, ours)
    missing: dict[int, list[NotebookNode]] = defaultdict(list)
    following = len(cells)  # a lost cell goes back as late as it can, after the student's own
    for k in reversed([k for k, cell in enumerate(ours.cells) if _grade_id(cell)]):
        original = deepcopy(ours.cells[k])
        original.id = f"restored-{k}"
        if k in positions:
            following = positions[k]
            if not original.metadata.nbgrader.locked:
                original.source = cells[following].source
            elif original.source.strip() != cells[following].source.strip():
                problems.append(f"The cell {_grade_id(original)} was edited, and was restored.")
            cells[following] = original
        elif original.metadata.nbgrader.locked:
            problems.append(f"The cell {_grade_id(original)} was missing, and was restored.")
            missing[following].insert(0, original)
    # Every exercise needs the imports, so a line of the student's must not be able to stop them.
    setup = next(cell for cell in ours.cells if cell.cell_type == "code")
    if not _grade_id(setup) and all(cell.source != setup.source for cell in cells):
        missing[0].insert(0, new_code_cell(setup.source))
    merged = [each for k, cell in enumerate(cells) for each in (*missing[k], cell)]
    return new_notebook(cells=merged + missing[len(cells)], metadata=ours.metadata)
