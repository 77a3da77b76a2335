"""The parts of coursework that need neither nbgrader nor a kernel."""

import csv
from functools import partial
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lessons_lib.course.cli import main
from lessons_lib.course.hidden_tests import add_hidden_tests
from lessons_lib.course.reports import Mark, Report, write_reports
from lessons_lib.course.submissions import Submission, collect, student_name
from lessons_lib.exercises import answer, check, find, hint
from lessons_lib.teaching import Exercise


def assignment(name):
    check = new_code_cell(f"check({name!r}, f)")
    check.metadata.nbgrader = {"grade_id": name, "grade": True, "locked": True}
    return nbformat.from_dict(new_notebook(cells=[new_code_cell("f = ..."), check]))


@pytest.mark.parametrize(
    ("file", "student"),
    [
        ("Zoe\u0308 Ng_4711_assignsubmission_file_mine.ipynb", "Zoë Ng_4711"),
        ("ngzoe_4711_98765_06_pnn-1.ipynb", "ngzoe_4711"),
        ("ngzoe_LATE_4711_98765_06_pnn.ipynb", "ngzoe_4711"),
        ("Week 1_zng_attempt_2026-03-01-10-00-00_06_pnn.ipynb", "zng"),
        ("Zoë Ng - 06_pnn.ipynb", "Zoë Ng"),
        ("06_pnn_Zoë Ng.ipynb", "Zoë Ng"),
        ("Zoë J. Ng.ipynb", "Zoë J. Ng"),
    ],
)
def test_the_student_is_read_from_the_file_name(file, student):
    assert student_name(Path(file), ["06_pnn"]) == student


def test_notebooks_are_known_by_their_content_and_none_is_dropped(tmp_path):
    released = {"one": assignment("a"), "two": assignment("b")}
    for file, name in {
        "Ann/x.ipynb": "b",
        "Ann/deep/y.ipynb": "a",
        "Ann/.ipynb_checkpoints/x.ipynb": "b",
        "Bo/first.ipynb": "a",
        "Bo/second.ipynb": "a",
        "Cy/one.ipynb": "another course",
        "__MACOSX/x.ipynb": "a",
    }.items():
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(assignment(name), tmp_path / file)
    ann, bo, bo_again, cy = collect(tmp_path, released)
    assert (sorted(ann.notebooks), ann.problems) == (["one", "two"], [])
    assert (bo.files, bo_again.files) == (["Bo/first.ipynb"], ["Bo/second.ipynb"])
    assert "two is missing." in bo.problems
    assert "more than one version" in bo_again.problems[0]
    assert "none of this assignment's exercises" in cy.problems[0]


def test_an_export_unpacked_one_folder_deeper_is_not_taken_for_one_student(tmp_path):
    (tmp_path / "export").mkdir()
    for name in ("Ann", "Bo", "Cy"):
        nbformat.write(assignment("a"), tmp_path / "export" / f"{name}.ipynb")
    with pytest.raises(ValueError, match="export seems to hold the whole class"):
        collect(tmp_path, {"one": assignment("a")})
    assert len(collect(tmp_path / "export", {"one": assignment("a")})) == 3


def test_a_student_s_zip_file_is_named_and_its_cure_works(tmp_path):
    (tmp_path / "cy_13_35_work.zip").touch()
    (cy,) = collect(tmp_path, {"one": assignment("a")})
    assert "cy_13_35_work.zip was not opened" in cy.problems[-1]
    (tmp_path / "cy_13_35_work").mkdir()
    nbformat.write(assignment("a"), tmp_path / "cy_13_35_work" / "x.ipynb")
    (cy,) = collect(tmp_path, {"one": assignment("a")})
    assert (cy.student, list(cy.notebooks), cy.problems) == ("cy_13", ["one"], [])


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"[]",
        b"\xff\xfe",
        b'{"nbformat": 4}',
        b'{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"source": 1}]}',
        b"[" * 100_000,
    ],
    ids=range(6),
)
def test_a_damaged_file_is_a_named_problem(data, tmp_path):
    (tmp_path / "Ann.ipynb").write_bytes(data)
    (ann,) = collect(tmp_path, {"one": assignment("a")})
    assert "Ann.ipynb is not a readable notebook" in ann.problems[0]


def test_names_stay_text_and_distinct(tmp_path):
    names = ["<script>x</script>", '=HYPERLINK("a")', "@a", "+a", "../a", 'a,"b"\nc']
    marks = [Mark("one", "a", 1, 1, "<i>")]
    write_reports(
        [Report(name, Submission(name).id, [], marks, [name]) for name in names], tmp_path
    )
    with (tmp_path / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[0].removeprefix("'") for row in rows] == names
    assert not any(value.startswith(("=", "+", "@")) for row in rows for value in row)
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "feedback").iterdir()]
    assert len(pages) == len(names)
    assert not any("<script>" in page or "<i>" in page for page in pages)


def test_an_exercise_among_the_hidden_tests_is_not_handed_out(tmp_path):
    secret = "### BEGIN HIDDEN TESTS\ncheck(Exercise('a', right=7), x)\n### END HIDDEN TESTS"
    notebook = new_notebook(cells=[new_code_cell(secret)])
    add_hidden_tests(notebook, tmp_path)
    assert notebook.cells[0].source.startswith(secret)
    assert "hidden_check(Exercise('a', right=7), x, seeds=" in notebook.cells[0].source
    assert list(tmp_path.iterdir()) == []


def test_the_exercise_s_own_function_is_no_answer():
    exercise = find("01-two-highest")
    for attempt in (exercise.right, partial(exercise.right), lambda S: exercise.right(S)):
        assert "Write it out yourself" in exercise.check(attempt).message


def test_help_on_an_instructor_s_exercise_is_found_by_its_id():
    verdict = check(Exercise("dozen", right=12, hints=["Eggs."], working="Count them."), ...)
    assert 'hint("dozen")' in verdict.message
    assert "Eggs." in hint("dozen").data
    assert answer("dozen").data == "Count them."


@pytest.mark.parametrize("arguments", [["assign", "6", "--to", "new"], ["grade", "a", "b"]])
def test_without_nbgrader_it_says_how_to_get_it(arguments, monkeypatch):
    monkeypatch.setattr("lessons_lib.course.nbgrader_setup.find_spec", lambda _: None)
    with pytest.raises(SystemExit, match="pip install nbgrader"):
        main(arguments)
