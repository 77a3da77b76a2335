import csv
import io
import re
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from lessons_lib.bundled import DATA
from lessons_lib.datasets import read_table, rows

CLEAN = """\
species,length,mass,site
Adélie,39.1,3750,north
Gentoo,46.5,4800,south
Adélie,,3250,north
Gentoo,50.25,5700,
Adélie,36.7,3450,south
Gentoo,48.7,4450,north
Adélie,38.9,3625,south
"""
TABLE = pd.read_csv(io.StringIO(CLEAN))
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


def read(content, **options):
    return read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(path)
    return path


CELLS = [list(TABLE), *TABLE.astype(object).where(TABLE.notna(), None).values.tolist()]


@pytest.mark.parametrize("name", ["penguins", "glass", "biopsy", "soybean", "airports"])
def test_it_agrees_with_pandas_on_clean_files(name):
    assert_frame_equal(read_table(DATA / f"{name}.csv"), pd.read_csv(DATA / f"{name}.csv"))


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "spaces around quotes": re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
    "empty rows": "\n,,,\n" + CLEAN.replace("south\n", "south\n\n  \n,,,\n"),
    "empty columns": re.sub(r"(?m)^.+$", r",\g<0>,,", CLEAN),
    "separate accents": CLEAN.replace("é", "e\u0301", 1),
    "exponents": CLEAN.replace("39.1", "3.91E+01"),
    "all at once": ("\ufeff" + GERMAN.replace(";", " ; ") + ";;;\n").replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", SAME)
def test_ordinary_ways_to_save_give_the_clean_table(form):
    assert_frame_equal(read(SAME[form]), TABLE)


@pytest.mark.parametrize("gap", ["NA", "n/a", "#N/A", "NaN", "null", "?", "-", ".", "missing"])
def test_spellings_of_a_gap(gap):
    table = read(CLEAN.replace(",,", f",{gap},").replace(",\n", f",{gap}\n"))
    assert_frame_equal(table, TABLE)
    assert (
        f"Row 5 of column 'site' holds {gap!r}, which is read as a gap" in table.attrs["notes"][0]
    )


def test_words_that_only_look_like_gaps_are_kept():
    content = "pain,test,ion,region,dose\nNone,+,Na,NA,None\nmild,-,K,EU,2\n"
    table = read(content, text=["region"])
    assert table.iloc[0, :4].tolist() == ["None", "+", "Na", "NA"]
    assert table["test"][1] == "-" and np.isnan(table["dose"][0])


def test_codes_keep_every_digit():
    table = read("zip,card,x\n01234,12345678901234567,1\n98765,12345678901234568,2\n")
    assert table.iloc[0].tolist() == ["01234", "12345678901234567", 1]
    assert "read as text" in table.attrs["notes"][0]


@pytest.mark.parametrize("twin", ["GENTOO", "Gentoo.", "Ｇentoo"])
def test_near_twins_are_pointed_out(twin):
    (note,) = read(CLEAN.replace("Gentoo", twin, 1)).attrs["notes"]
    assert f"Row 3 of column 'species' holds {twin!r}, which is not 'Gentoo'" in note


CURABLE = {
    "title": ("Survey\n" + CLEAN, "Row 1 .* title", {"skip_rows": [1]}),
    "padded title": ("Survey,,,\n,,,\n" + CLEAN, "Row 1 .* title.* row 3", {"skip_rows": [1]}),
    "title with a comma": ("Survey, 2020\n" + GERMAN, "Row 2 .* title", {"skip_rows": [1]}),
    "groups": (",size,size,place\n" + CLEAN, "Row 2|'size'", None),
    "units": (f"{HEADER}\n,mm,g,\n{BODY}", "Row 2 .*'mm'.* units", {"skip_rows": [2]}),
    "totals": (CLEAN + "Total,260.15,29025,\n", "Row 9 .* totals", {"skip_rows": [9]}),
    "averages": (CLEAN + "Mean:,43.4,4146,\n", "Row 9 .* averages", {"skip_rows": [9]}),
    "a phrase": (CLEAN + "All (mean),43.4,4146,\n", "Row 9 .* averages", {"skip_rows": [9]}),
    "bare totals": (CLEAN + ",260.15,29025,\n", "Row 9 is the sum", {"skip_rows": [9]}),
    "other totals": (CLEAN + "Yhteensä,,29025,\n", "Row 9 is the sum", {"skip_rows": [9]}),
    "bare averages": (CLEAN + ",43.4,4146,\n", "Row 9 is the mean", {"skip_rows": [9]}),
    "other averages": (CLEAN + "Keskiarvo,43.36,,\n", "Row 9 is the mean", {"skip_rows": [9]}),
    "dashes for units": (f"{HEADER}\n,-,-,\n{BODY}", "Row 2 .* dashes", {"skip_rows": [2]}),
    "footnote": (CLEAN + "Source: survey\n", "Row 9 .* note", None),
    "legacy": (CLEAN.encode("cp1252"), "Row 2 .* encoding", {"encoding": "cp1252"}),
}


@pytest.mark.parametrize("form", CURABLE)
def test_the_message_names_the_place_and_its_cure_works(form):
    content, message, cure = CURABLE[form]
    with pytest.raises(ValueError, match=message) as refusal:
        read(content)
    for option, value in (cure or {}).items():
        assert f"{option}={value!r}".replace("'", '"') in str(refusal.value)
        assert_frame_equal(read(content, **cure), TABLE)


REFUSED = {
    "stray text": (CLEAN.replace("46.5", "about 46"), "Row 3 of column 'length' holds 'about 46'"),
    "rows are counted with the empty ones": ("\n\n" + CLEAN.replace("46.5", "<5"), "Row 5 of"),
    "error value": (CLEAN.replace("46.5", "#DIV/0!"), "Row 3 .*#DIV/0!"),
    "infinity": (CLEAN.replace("46.5", "inf"), "Row 3 .*'inf'"),
    "overflow": (CLEAN.replace("46.5", "1e999"), "Row 3 .* too large"),
    "units in cells": (re.sub(r"\.\d+", r"\g<0> mm", CLEAN), "Row 2 .* Remove 'mm'"),
    "prices": (re.sub(r"\d{4}", r"$\g<0>", CLEAN), r"Row 2 .* Remove '\$'"),
    "thousands commas": (re.sub(r"(\d)(\d{3})", r'"\1,\2"', CLEAN), "Row 2 .*'mass'.* thousands"),
    "thousands points": (re.sub(r"(\d)(\d{3})", r"\1.\2", GERMAN), "Row 2 .*'mass'.* thousands"),
    "thousands spaces": (re.sub(r"(\d)(\d{3})", r"\1 \2", GERMAN), "Row 2 .*'mass'.* thousands"),
    "two marks": (GERMAN.replace("46,5", "46.5"), "Row 3 .*Row 2 .* one decimal mark"),
    "unquoted decimal commas": (CLEAN.replace(".", ","), "Row 2 splits .* 5 cells"),
    "short row": (CLEAN.replace("46.5,", ""), "Row 3 splits .* 3 cells"),
    "open quote": (CLEAN.replace("south", '"south', 1), "Row 3 opens a quotation mark"),
    "open quote in a long file": (CLEAN.replace("south", '"south', 1) + BODY * 999, "Row 3 opens"),
    "no header": (BODY, "first row .* looks like data"),
    "no header, all words": ("a,x\nb,y\na,y\nb,x\n", "first row .* looks like data"),
    "header twice": (CLEAN + CLEAN, "Row 9"),
    "header twice, all words": ("p,q\na,x\np,q\nb,y\n", "Row 3 repeats"),
    "name twice": (CLEAN.replace("mass", "length"), "2 columns are named 'length'"),
    "no name": (CLEAN.replace("mass", ""), "Column 3 has no name in row 1"),
    "subtotals": (CLEAN.replace("south\n", "south\nSubtotal,1,2,\n"), "Row 4 .* totals"),
    "averages and deviations": (CLEAN + ",43.4,4146,\n,5.7,871,\n", "Row 9 is the mean"),
    "header only": (HEADER, "only one row"),
    "empty": ("", "is empty"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_what_would_be_misread_is_refused(form):
    content, message = REFUSED[form]
    with pytest.raises(ValueError, match=message):
        read(content)


def test_averages_under_a_table_of_numbers_alone(tmp_path):
    table = pd.read_csv(DATA / "glass.csv").drop(columns="type")
    table.loc[len(table)] = table.mean()
    table.to_excel(tmp_path / "a.xlsx", index=False)
    table.round(3).to_csv(tmp_path / "a.csv", index=False)
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="Row 216 is the mean"):
            read_table(path)


def test_a_case_that_lies_at_the_mean_is_kept():
    table = read(CLEAN + "Gentoo,43.4,4146,north\n")
    assert len(table) == 8 and "Row 9 is the mean" in table.attrs["notes"][0]
    scores = read("a,b\n1,2\n2,1\n3,3\n2,2\n2,2\n")
    assert len(scores) == 5 and not scores.attrs["notes"]


WORDS = "sky,wind,play\n" + "sun,weak,yes\nrain,strong,no\nsun,strong,no\n" * 3


@pytest.mark.parametrize(
    ("content", "row"),
    [("Tennis, Leeds, May\n" + WORDS, 1), (WORDS.replace("\n", "\nAt noon,Felt,Played?\n", 1), 2)],
)
def test_two_rows_of_headings_over_nothing_but_text(content, row):
    with pytest.raises(ValueError, match=rf"Row 2 .* shares no value.*skip_rows=\[{row}\]"):
        read(content)
    assert_frame_equal(read(content, skip_rows=[row]), pd.read_csv(io.StringIO(WORDS)))


def test_a_first_case_unlike_the_others_is_kept():
    few = read("name,kind\nAl,fox\n" + "".join(f"N{k},cat\n" for k in range(20)))
    assert len(few) == 21 and "Row 2 (Al, fox) shares no value" in few.attrs["notes"][0]
    others_too = read(WORDS.replace("\n", "\nfog,none,late\n", 1) + "hail,gale,never\n")
    assert len(others_too) == 11 and not others_too.attrs["notes"]


def test_a_second_cure_reminds_of_the_first():
    with pytest.raises(ValueError, match=r"skip_rows=\[2\].* Keep \[1\]"):
        read("Survey\nMay\n" + CLEAN, skip_rows=[1])


def test_three_decimals_need_a_witness_or_the_option():
    assert read("k,x\na,1.234\nb,2.500\n")["x"].tolist() == [1.234, 2.5]
    assert read("k;x;z\na;1,234;0,5\nb;2,500;1\n")["x"].tolist() == [1.234, 2.5]
    assert read("k;x\na;1,234\nb;2,500\n", decimal=",")["x"].tolist() == [1.234, 2.5]
    with pytest.raises(ValueError, match='decimal=","'):
        read("k;x\na;1,234\nb;2,500\n")
    with pytest.raises(ValueError, match="You passed decimal=','"):
        read("k;x\na;1.234\nb;2.500\n", decimal=",")


@pytest.mark.parametrize(
    "content",
    [
        "eclipse,minutes\ntotal,3.5\npartial,0\ntotal,2.5\n",
        "kind,2019,2020,2021\na,2000,2100,1900\nb,1800,2500,2200\n",
        "0,1,2,label\n0.5,1.5,0.1,a\n-1.5,0.2,2.5,b\n",
        "spam,words\nspam,10\nham,25\n",
        "dose,day,time\n10 mg,01.02.2024,12:30\n20 mg,02.02.2024,13:00\n",
        'note,x\n"one line,\nand another, longer",1\nshort,2\n',
        "length, mm;width, mm\n1;2\n3;4\n",
    ],
)
def test_fair_tables_raise_no_false_alarm(content):
    expected = pd.read_csv(io.StringIO(content), sep=";" if ";" in content else ",")
    assert_frame_equal(read(content), expected)


def test_row_labels_under_no_name():
    assert list(read(TABLE.to_csv())) == ["unnamed", *TABLE]


def test_a_workbook_with_margins_and_a_second_sheet(tmp_path):
    shifted = [[], *([None, *line] for line in CELLS)]
    path = workbook(tmp_path / "é (2).XLSX", Notes=[["Read me"], ["please"]], Data=shifted)
    with pytest.raises(ValueError, match="only one column.* sheet='Data'"):
        read_table(path)
    assert_frame_equal(read_table(str(path), sheet="Data"), TABLE)
    with pytest.raises(ValueError, match=r"The sheets are \['Notes', 'Data'\]"):
        read_table(path, sheet="data")


def test_a_workbook_keeps_its_numbers_dates_and_row_numbers(tmp_path):
    lines = [["x", "z", "day"], [1.234, "0,5", datetime(2024, 2, 1)], [2.125, 3, None]]
    table = read_table(workbook(tmp_path / "a.xlsx", Data=lines))
    assert table.iloc[0].tolist() == [1.234, 0.5, "2024-02-01"]
    with pytest.raises(ValueError, match=r"title.* row 4.* skip_rows=\[2\]"):
        read_table(workbook(tmp_path / "b.xlsx", Data=[[], ["Survey"], [], *CELLS]))


def test_a_formula_gives_its_saved_value_or_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["k", "x"], ["a", 1], ["b", "=B2+1"]])
    with pytest.raises(ValueError, match="Row 3 of column B .* never been calculated"):
        read_table(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"</f><v( ?/|></v)>", b"</f><v>2</v>", old.read(name)))
    assert read_table(tmp_path / "b.xlsx")["x"].tolist() == [1, 2]


def test_files_that_are_no_table(tmp_path):
    (tmp_path / "a.xlsx").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(ValueError, match="no .xlsx workbook"):
        read_table(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match=".xls file cannot be read. Save it as"):
        read_table(tmp_path / "a.xls")
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(FileNotFoundError, match="There is no file"):
            read_table(path)


@pytest.mark.parametrize(
    "options",
    [
        {"skip_rows": 2},
        {"skip_rows": [0]},
        {"decimal": ";"},
        {"sep": ";;"},
        {"encoding": "ansii"},
        {"text": ["Site"]},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(CLEAN, **options)


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_100_000)
    with pytest.raises(ValueError, match="100.1 MB; the limit is 100 MB"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(ValueError, match="limit of 10,000,000 cells"):
        read("a,b\n" + "," * 10_000_001)
    path = workbook(tmp_path / "a.xlsx", Data=CELLS)
    monkeypatch.setattr(rows, "MAX_CELLS", 20)
    with pytest.raises(ValueError, match="past the limit"):
        read_table(path)
    monkeypatch.setattr(rows, "MAX_UNPACKED_MEGABYTES", 1)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2_000_000))
    with pytest.raises(ValueError, match="unpacks to 2.0 MB"):
        read_table(path)


def test_a_hundred_thousand_rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=100_000), "k": rng.choice(["a", "b"], 100_000)})
    assert_frame_equal(
        read(table.to_csv(sep=";", decimal=",", index=False)), table, check_exact=True
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    cases=st.lists(
        st.tuples(st.text("xyé,;\"' ", max_size=5), st.none() | st.floats(-1e9, 1e9)), max_size=8
    ),
    sep=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_pandas_writes_comes_back(cases, sep, decimal, encoding, quoting):
    lines = [(f"<{word}>", x) for word, x in [*cases, ("last", np.pi)]]
    table = pd.DataFrame(lines, columns=["word", "x"])
    content = table.to_csv(sep=sep, decimal=decimal, quoting=quoting, index=False)
    assert_frame_equal(read(content.encode(encoding)), table, check_exact=True)
