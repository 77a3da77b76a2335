"""`lessons assign` and `lessons grade`, on a small notebook of an instructor's own."""

import csv
import re
import subprocess
import sys
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.course.cli import main

pytest.importorskip("nbgrader")


def solved(code, indent=""):
    return f"{indent}### BEGIN SOLUTION\n{indent}{code}\n{indent}### END SOLUTION"


SOLVED = [
    "from lessons_lib.exercises import check\nfrom lessons_lib.teaching import Exercise",
    """cubing = Exercise("cube", right=lambda x: x**3, points=2, uses_library=True,
        cases=lambda rng: [(2.0,), (rng.normal(),)],
        mistakes={"This triples x & <b>no more</b>.": lambda x: 3 * x})""",
    "def cube(x):\n" + solved("return x * x * x", "    "),
    "check(cubing, cube)",
    solved("days = 365 + 1"),
    'check(Exercise("leap year", right=366), days)',
]
CUBE, CHECK, DAYS = 2, 3, 4
RIGHT = {CUBE: "def cube(x): return x**3", DAYS: "days = 366"}
# student: what they change in the right answers, their score, and what their feedback says
CLASS = {
    "Zoë Müller": (
        {CUBE: "import warnings\ndef cube(x): warnings.warn(str(x)); return x**3"},
        3,
        "Right. Your function agrees",
    ),
    "=1+1 & O'Neil": ({CUBE: "cube = lambda x: 3 * x"}, 1, "triples x &amp; &lt;b&gt;no more"),
    "by heart": (
        {CUBE: "cube = lambda x: {2.0: 8, 0.1257302210933933: 0.1257302210933933**3}.get(x, 0)"},
        1,
        "passes on the visible inputs, but not on new ones",
    ),
    "borrower": ({CUBE: "cube = lambda x: cubing.right(x)"}, 1, "Write it out yourself"),
    "editor": ({CUBE: "cube = abs", CHECK: "2"}, 1, "cube was edited"),
    "looper": ({CUBE: "import time\ndef cube(x):\n while True: time.sleep(1)"}, 1, "Timeout"),
    "raiser": ({0: f"import not_installed\n{SOLVED[0]}", DAYS: "days = = 366"}, 2, "SyntaxError"),
}


def write(path, sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return str(path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def gradebook(folder):
    with (folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor")
    (folder / "données.csv").write_text("1,2")
    files = write(folder / "week 1.ipynb", SOLVED), str(folder / "données.csv")
    main(["assign", *files, "--to", str(folder / "cours d'été [1]")])
    return folder / "cours d'été [1]"


@pytest.fixture(scope="module")
def released(course):
    return nbformat.read(course / "release" / "coursework" / "week 1.ipynb", 4)


@pytest.fixture(scope="module")
def graded(course, released, tmp_path_factory):
    export = tmp_path_factory.mktemp("copies rendues")
    for student, (changes, _, _) in {**CLASS, "tidy": ({}, 3, "")}.items():
        notebook = deepcopy(released)
        for position, source in (RIGHT | changes).items():
            notebook.cells[position].source = source
        if student == "editor":
            notebook.cells[CHECK].metadata.nbgrader.update(grade=False, points=99)
        if student == "tidy":  # loses a check and all of nbgrader's marks
            del notebook.cells[CHECK]
            notebook.cells = [
                new_markdown_cell("Hi"),
                *(new_code_cell(c.source) for c in notebook.cells),
            ]
        nbformat.write(notebook, export / f"{student}_week 1.ipynb")
    (export / "broken.ipynb").write_text(nbformat.writes(released)[:200])
    before = contents(export) | contents(course)
    main(["grade", str(course), str(export), "--timeout", "20"])
    assert {path: path.read_bytes() for path in before} == before
    assert contents(export).keys() <= before.keys()
    return course / "graded-1"


def test_students_get_no_solution_and_no_hidden_input(course, released):
    text = "\n".join(cell.source for cell in released.cells)
    assert not re.search(r"x \* x|x\*\*3|36[56]|SOLUTION|HIDDEN|seeds", text)
    assert released.cells[DAYS].source.startswith("days = ...")
    source = nbformat.read(course / "source" / "coursework" / "week 1.ipynb", 4)
    seeds = re.findall(r"\d{12,}", source.cells[CHECK].source)
    handed_out = contents(course / "release")
    assert seeds
    assert not any(seed.encode() in data for seed in seeds for data in handed_out.values())
    assert "données.csv" in {path.name for path in handed_out}


@pytest.mark.parametrize("student", CLASS)
def test_each_gets_the_right_score_and_its_diagnosis(student, graded):
    _, score, diagnosis = CLASS[student]
    row = gradebook(graded)[f"'{student}" if student.startswith("=") else student]
    assert (row["score"], row["out of"]) == (str(score), "3")
    assert int(row["cube"]) + int(row["leap_year"]) == score
    (page,) = (graded / "feedback").glob(f"*{student[-4:]}*.html")
    assert diagnosis in page.read_text(encoding="utf-8")
    assert "seeds" not in page.read_text(encoding="utf-8")


def test_damaged_notebooks_are_repaired_or_named(graded):
    rows = gradebook(graded)
    assert len(rows) == len(CLASS) + 2
    assert rows["Zoë Müller"]["problems"] == ""
    assert rows["tidy"]["score"] == "3"
    assert "cube was missing" in rows["tidy"]["problems"]
    assert (rows["broken"]["score"], rows["broken"]["cube"]) == ("0", "")
    assert "broken.ipynb is not a readable notebook" in rows["broken"]["problems"]


def test_grading_again_keeps_the_first_results(course, graded, tmp_path):
    (tmp_path / "late.pdf").touch()
    before = contents(graded)
    main(["grade", str(course), str(tmp_path)])
    assert contents(graded) == before
    assert "No notebook" in gradebook(course / "graded-2")["late"]["problems"]


def test_nbgrader_itself_can_use_the_course(course, released, tmp_path):
    from shutil import copytree

    from nbgrader.api import Gradebook

    root = copytree(course, tmp_path / "course")
    notebook = deepcopy(released)
    notebook.cells[CUBE].source = RIGHT[CUBE]
    (folder := root / "submitted" / "ann" / "coursework").mkdir(parents=True)
    nbformat.write(notebook, folder / "week 1.ipynb")
    command = [sys.executable, "-m", "nbgrader", "autograde", "coursework"]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        assert book.find_submission("coursework", "ann").score == 2


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ([SOLVED[0], solved("days = 365"), SOLVED[-1]], "mine.ipynb: The solution of leap year"),
        (["1 / 0"], "does not run.*ZeroDivisionError"),
        (["x = 1"], "no exercise"),
        ([f"{SOLVED[DAYS]}\n{SOLVED[-1]}"], "a cell of its own"),
    ],
)
def test_a_faulty_notebook_is_refused_and_nothing_is_written(sources, cause, tmp_path):
    with pytest.raises(SystemExit, match=cause):
        main(["assign", write(tmp_path / "mine.ipynb", sources), "--to", str(tmp_path / "new")])
    assert not (tmp_path / "new").exists()


def test_a_mistaken_folder_is_named(course, tmp_path):
    for arguments, cause in [
        (["assign", "6", "--to", course], "is not empty"),
        (["assign", "5,6", "--to", tmp_path], "5,6 is neither a lesson's number nor a file"),
        (["assign", "6", "06", "--to", tmp_path], "named twice"),
        (["grade", tmp_path, tmp_path], "not a folder that `lessons assign` made"),
        (["grade", course, tmp_path / "export.zip"], "unpack it"),
        (["grade", course, course.parent], "holds the course itself"),
        (["grade", course, tmp_path], "no submissions"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            main(list(map(str, arguments)))
