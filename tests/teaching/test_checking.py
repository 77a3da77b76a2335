import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lessons_lib.exercises import answer, check, hint
from lessons_lib.networks import PNN
from lessons_lib.teaching import Exercise
from lessons_lib.teaching.contrasts import contrast

SHAPES = [(), (0,), (3,), (2, 2)]
CENTRE = Exercise(
    "centre",
    right=lambda x: x - x.mean(),
    cases=lambda rng: [(np.array([1.0, 2.0, 3.0]),), (rng.normal(size=5),)],
    mistakes={"This takes off the median.": lambda x: x - np.median(x)},
    hints=["first", "second"],
    working="Subtract the mean.",
)


def in_place(x):
    x -= x.mean()
    return x


def with_the_library(x):
    PNN(1.0).fit([[0], [1]], [0, 1])
    return x - x.mean()


@pytest.mark.parametrize("attempt", [in_place, lambda x: list(x - x.mean())])
def test_right_answers_of_any_style(attempt):
    assert check(CENTRE, attempt).status == "right"


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda x: x - np.median(x), "takes off the median"),
        (lambda x: None, "`return` missing"),
        (lambda x: 0.0, "shape (3,), and yours is a single number"),
        (lambda x: x.mean() - x, "sign"),
        (lambda x: np.log(-x), "NaN"),
        (lambda x: x / 0, "infinity"),
        (lambda x: (x - x.mean()) / 2, "0.5 times the expected"),
        (lambda x: x, "off by the same amount, 2."),
        (lambda x: np.roll(x - x.mean(), 1), "their order is not"),
        (lambda x: 1.01 * (x - x.mean()), "close"),
        (lambda x: np.maximum(x - x.mean(), 0), "2 of 3. The first wrong one is [0]"),
        (lambda x: (x - x.mean()).astype(int), "fractions are cut off"),
        (lambda x: x[7], "raised IndexError"),
        (lambda x: max(x, 0), "np.maximum"),
        (lambda x: x - x[:2], "check each `axis`"),
        (lambda x: x @ x[:2], "as many columns"),
        (lambda x: float(x), "take single numbers"),
        (lambda x: x ^ 2, "written **"),
        (lambda x: 2.0 ^ 2, "written **"),
        (lambda x: x(0), "indexed with [ ]"),
        (lambda x: eval("nmpy"), "spelling"),
        (lambda x: "text", "not the expected"),
        (lambda x: [[1], [1, 2]], "not the expected"),
        (np.zeros(3), "function's name"),
        (CENTRE.right, "Write it out yourself"),
        (with_the_library, "Write it out yourself"),
    ],
)
def test_wrong_answers_are_told_apart(attempt, words):
    verdict = check(CENTRE, attempt)
    assert verdict.status == "wrong"
    assert words in verdict.message


def test_a_wrong_answer_shows_the_input_and_both_results():
    assert check(CENTRE, lambda x: x).evidence.splitlines() == [
        "input     x = [1., 2., 3.]",
        "yours     [1., 2., 3.]",
        "expected  [-1.,  0.,  1.]",
    ]


def test_a_value_is_judged_without_giving_it_away():
    value = Exercise("value", right=42.0, mistakes={"Halved.": 21.0}, rtol=0.01)
    assert [check(value, v).status for v in (42.1, 41, ...)] == ["right", "wrong", "not attempted"]
    assert check(value, 21).message == "Halved."
    assert "quotation marks" in check(value, "42").message
    assert "42" not in str(check(value, 21))


def test_a_learners_text_stays_text():
    html = check(CENTRE, lambda x: "<script>")._repr_mimebundle_()[0]["text/html"]
    assert "&lt;script&gt;" in html and "<script>" not in html


def test_hints_come_one_at_a_time_and_then_point_to_the_answer():
    first, second = hint(CENTRE).data, hint(CENTRE).data
    assert "first" in first and "second" not in first
    assert "second" in second and "answer(" in second
    assert answer(CENTRE).data == "Subtract the mean."


@pytest.mark.parametrize("name", ["06-nothing", "99-nothing", "parzen", 3])
def test_an_unknown_id_is_named(name):
    with pytest.raises(ValueError, match=repr(name)):
        check(name, 0)


def test_a_list_in_place_of_a_set_is_named():
    verdict = Exercise("units", right={1, 2}).check([1, 2])
    assert verdict.message == "The result should be a set, and yours is of type list."


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (1.5, "should be 2 results"),
        (([1, 2], 1.5), "their order is not"),
        ((1.5, [-1, -2]), "result 2 of 2. The size is right and the sign is not"),
        ((None, [1, 2]), "result 1 of 2. The result is None"),
    ],
)
def test_the_wrong_one_of_several_results_is_named(attempt, words):
    assert words in Exercise("pair", right=(1.5, np.array([1.0, 2.0]))).check(attempt).message


@settings(derandomize=True, deadline=None)
@given(*2 * [arrays(st.sampled_from([bool, np.uint8, float, complex]), st.sampled_from(SHAPES))])
def test_any_two_arrays_get_a_sentence(yours, expected):
    assert contrast(yours, expected).endswith(".")


def test_a_right_answer_that_changes_its_argument_is_told_so():
    assert "changes the caller's x" in check(CENTRE, in_place).message
    assert "changes" not in check(CENTRE, lambda x: x - x.mean()).message


def test_functions_in_a_list_are_shown_by_name():
    first = Exercise("first", right=lambda fs: fs[0](-1), cases=lambda rng: [([np.abs, in_place],)])
    assert ", the function in_place]" in first.check(lambda fs: 0).evidence


def test_a_change_in_the_middle_of_a_long_array_is_noticed():
    def spoiling(x):
        total, x[50] = x.sum(), 0
        return total

    total = Exercise("total", right=lambda x: x.sum(), cases=lambda rng: [(np.ones(100),)])
    assert "changes the caller's x" in total.check(spoiling).message


def test_the_right_function_may_be_a_builtin():
    largest = Exercise("largest", right=max, cases=lambda rng: [([1, 3, 2],)])
    assert largest.check(lambda values: sorted(values)[-1]).status == "right"
