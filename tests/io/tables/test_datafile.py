"""Files of data as people save them: the same table, or a message that names the cause."""

import gzip

import numpy as np
import pandas as pd
import pytest

import indep
from indep import limits
from indep.io.tables.datafile import parse_data

CLEAN = "arm,age,dose\nhigh,43,1250.5\nlow,51,\nhigh,38,-0.25\nNone,60,3\n"
BODY = CLEAN.partition("\n")[2]
VARIANTS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped digits": CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "quoted thousands": CLEAN.replace("1250.5", '"$1,250.50"'),
    "quoted decimal commas": CLEAN.replace("1250.5", '"1250,5"').replace("-0.25", '"-0,25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": CLEAN.replace(",\n", ",NA\n").replace(",", "   ").replace("\n", " \n "),
    "spaces and decimal commas": CLEAN.replace(",\n", ",?\n").replace(",", " ").replace(".", ","),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Trial 3\nExported:,today,\n\n" + CLEAN,
    "title with commas": "Trial, of, many, words\n" + CLEAN,
    "title of as many words": "Trial, third, final\n\n" + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "comments": "# by site, then, by day\n" + CLEAN.replace("low", "# next\nlow"),
    "footnote": CLEAN + "\nSource: the clinic\n",
    "total": CLEAN + "Total,192,1253.25\n",
    "header again": CLEAN.replace("low", "arm,age,dose\nlow"),
    "spaces around values": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "unnamed index": "".join(f"{k or ''},{line}\n" for k, line in enumerate(CLEAN.split())),
    "row names from R": "arm,age,dose\n"
    + "".join(f'"{k}",{r}\n' for k, r in enumerate(BODY.split())),
    "letter case of a label": CLEAN.replace("high,38", "HIGH,38"),
    "full-width digits and letters": CLEAN.replace("high,38", "ｈｉｇｈ,３８"),
    "a full stop after a label": CLEAN.replace("high,38", "high.,38"),
    "total under an unnamed index": ",arm,age,dose\n"
    + "".join(f"{k},{row}\n" for k, row in enumerate(BODY.split()))
    + "Total,,192,1253.25\n",
    "no last line end": CLEAN.rstrip(),
    "typeset minus": CLEAN.replace("-", "−"),
    **{
        f"missing as {na}": CLEAN.replace(",\n", f",{na}\n")
        for na in ("NA", " n/a ", "-", "none", "#N/A", ".")
    },
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return indep.read_data(tmp_path / name, **options)

    return read


@pytest.fixture
def table():
    arm = pd.Categorical(["high", "low", "high", "None"])
    return pd.DataFrame({"arm": arm, "age": [43, 51, 38, 60], "dose": [1250.5, np.nan, -0.25, 3]})


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_the_clean_table(read, table, name):
    pd.testing.assert_frame_equal(read(VARIANTS[name]), table)


def test_packed(read, table):
    pd.testing.assert_frame_equal(read(gzip.compress(CLEAN.encode()), "data.csv.gz"), table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("51", "fifty"), "data.csv: column 'age', line 3: 'fifty' is not a number"),
        ("Title\n\n" + CLEAN.replace("high,43", '"a\nb",43').replace("38", "3B"), "line 7: '3B'"),
        ("a,b\n" + "0,1\n1,0\n" * 9 + "1,yes\n", "line 20: 'yes'"),
        ("a,b\n" + "x,<LOD\n" * 30 + "".join(f"x,{k}.5\n" for k in range(20)), "line 2: '<LOD'"),
        ("a;b\n1,5;12,25\n2,5;n/a\n4;about 20\n", "column 'b', line 4: 'about 20'"),
        ("a,b\nx,12\nx,about 20\n", "line 3: 'about 20'"),
        ("a,b\n" + "x,12\nx,14\nx,about 20\n" * 2, "line 4: 'about 20'"),
        ("a,b\n" + "x,<LOD\n" * 30 + "x,0.5\nx,0.7\n", "line 2: '<LOD'"),
        ("a,b\n" + "".join(f"x,{k}.5 kg\n" for k in range(20)), "line 2: '0.5 kg'"),
        ("a,b\nx,2024-01-30\nx,2024-01-31\nx,soon\n", "line 4: 'soon' is not a date"),
        (CLEAN.replace("low", "low\0"), "line 3 holds a zero byte"),
        (CLEAN.replace(",3\n", ',"3'), "line 5: a quotation mark is never closed"),
        ('a,b\nx,1.5\nx,2.5\nx,"3,5"\n', "line 4: '3,5'"),
        ('a,b\nx,0.802\nx,"1,802"\n', "line 3: '1,802' could have a decimal mark"),
        (CLEAN.replace("-0.25", "inf"), "line 4: the value is infinite"),
        (CLEAN.replace("-0.25", "-0,25"), "line 4 has 4 values, but the header has 3"),
        (CLEAN.replace("low,51,", "low,51"), "line 3 has 2 values"),
        (CLEAN.replace("low", '"low'), "line 3: a quotation mark is never closed"),
        ("a;b\nx;1,234\ny;2,500\n", "could be for decimals or thousands"),
        ("a;b\nx;1.234\ny;987\n", "could be for decimals or thousands"),
        ("1.5,2\n2.5,3\n", "row 1 should name the columns"),
        (BODY, "row 1 should name the columns"),
        ("a,b,a\n1,2,3\n", "two columns 'a'"),
        ("a,b\n", "no rows"),
        (" \n", "empty"),
        ('{"a": [1, 2]}', "looks like JSON"),
        ("é,b\n1,2\n".encode("latin-1"), "save it as UTF-8"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(indep.IndepError, match=message):
        read(content)


def test_options_settle_what_is_unclear(read):
    assert read("a;b\nx;1,234\n", decimal=",").b[0] == 1.234
    assert read("a;b\nx;1,234\n", decimal=".").b[0] == 1234
    stray = CLEAN.replace("51", "fifty")
    assert list(read(stray, categorical="Age").age) == ["43", "fifty", "38", "60"]
    assert read(stray, needed=["dose"]).dose[0] == 1250.5


@pytest.mark.parametrize(
    "labels",
    [
        ["1", "2", "2", "1", "1", "3+", "3+"],
        ["AA", "Aa", "aa", "AABB", "aabb"],
        ["+", "-", "+"],
        ["None", "Mild", "Na", "0"],
        ["#1", "#2"],
        ["50-59", "40-49"],
        ["1", "2", "2", "more than 2", "more than 2"],
        [f"{k}-{k + 4}" for k in range(0, 100, 5)],
        [f"site {k}" for k in range(20)],
        ["01/02/2024", "01/03/2024"],
    ],
)
def test_labels_stay_as_they_are(read, labels):
    assert list(read("a,b\n" + "".join(f"{label},1\n" for label in labels)).a) == labels


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d %H:%M", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]
)
def test_dates(read, form):
    dates = pd.date_range("2024-01-05", periods=5, freq="9D")
    found = read("day,b\nNA,1\n" + "".join(f"{day:{form}},1\n" for day in dates)).day
    assert found.tolist() == [pd.NaT, *dates]


def test_any_space_within_a_label_is_the_same(read):
    assert set(read("a,b\nlow dose,1\nlow\xa0dose,1\nlow  dose,1\n").a) == {"low dose"}


def test_a_hash_within_a_quoted_value_starts_no_comment(read):
    assert list(read('a,b\n"see\n# 2",1\n# a note\nx,2\n').a) == ["see # 2", "x"]


def test_too_many_values_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_VALUES", limits.TEXT_VALUES._replace(most=12))
    assert read(CLEAN).size == 12
    with pytest.raises(indep.TooLargeError, match="limit of 12 values"):
        read(CLEAN + "low,1,1")


def test_text_guarded_against_formulas(read):
    assert read("'=a,b\n'+,1\n'-,2\n").to_dict("list") == {"=a": ["+", "-"], "b": [1, 2]}


def test_a_true_number_among_typed_ones_is_no_thousand():
    with pytest.raises(indep.IndepError, match="row 0"):
        indep.check({"x": [1.234, "2,5", "3,5"], "y": [1, 2, 3]}, "x _|_ y")


def test_numbered_columns_and_a_single_one(read):
    assert read("0,1\n5,6\n7,8\n").to_dict("list") == {"0": [5, 7], "1": [6, 8]}
    assert read("a\n1\n\n2\n").to_dict("list") == {"a": [1, 2]}


def test_parquet(table, tmp_path):
    pytest.importorskip("pyarrow")
    table.set_index("arm").to_parquet(tmp_path / "data.parquet")
    pd.testing.assert_frame_equal(indep.read_data(tmp_path / "data.parquet"), table)


def test_workbook(table, tmp_path):
    pytest.importorskip("openpyxl")
    path = tmp_path / "data.xlsx"
    with pd.ExcelWriter(path) as book:
        table.to_excel(book, sheet_name="Good", index=False, startrow=2, startcol=1)
        book.sheets["Good"]["A1"] = "Trial 3"
        table.assign(age=[43, "old", 38, 60]).to_excel(book, sheet_name="Bad", index=False)
    pd.testing.assert_frame_equal(indep.read_data(path, sheet="good"), table)
    with pytest.raises(indep.IndepError, match="which sheet to read: 'Good' or 'Bad'"):
        indep.read_data(path)
    with pytest.raises(indep.IndepError, match="column 'age', row 3: 'old'"):
        indep.read_data(path, sheet="Bad")


@pytest.mark.parametrize("name", ["data.xlsx", "data.parquet", "data.dta"])
def test_a_damaged_file_is_bad_input(read, name):
    with pytest.raises(indep.IndepError, match=name):
        read(CLEAN, name)


@pytest.mark.parametrize("codes", [["250.0", "250.00", "250", "01", "1"], ["1e3", "1000"]])
def test_codes_that_are_declared_categorical_keep_their_spelling(read, codes):
    content = "ICD code,b\n" + "".join(f"{code},1\n" for code in codes)
    assert list(read(content, categorical="icd_code")["ICD code"]) == codes
    renamed = parse_data(content.encode(), "d.csv", categorical="x", rename={"icd code": "x"})
    assert list(renamed.x) == codes
    assert read(content)["ICD code"].nunique() < len(codes)


def test_whole_numbers_among_labels_come_in_their_order(read):
    column = read("a,b\n10,1\n9,1\n10+,1\n", categorical="a").a
    assert list(column.cat.categories) == ["9", "10", "10+"]


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("extension", ["parquet", "feather"])
def test_categories_of_numbers_stay_categories(extension, ordered, tmp_path):
    pytest.importorskip("pyarrow")
    site = pd.Categorical([*range(12), None] * 3, ordered=ordered)
    path = tmp_path / f"data.{extension}"
    getattr(pd.DataFrame({"site": site, "y": range(39)}), f"to_{extension}")(path)
    found = indep.read_data(path).site
    assert (len(found.cat.categories), found.cat.ordered, found.isna().sum()) == (12, ordered, 3)


@pytest.mark.parametrize("index", [["arm"], ["arm", "age"]])
def test_a_parquet_index_that_repeats_a_column(index, table, tmp_path):
    pytest.importorskip("pyarrow")
    table.set_index(index, drop=False).to_parquet(tmp_path / "data.parquet")
    pd.testing.assert_frame_equal(indep.read_data(tmp_path / "data.parquet"), table)


@pytest.mark.parametrize(
    "content",
    [
        ",a,b,total\na,1,,\nb,0.5,1,\ntotal,0.25,-0.5,1\n",
        ",a,b,total\na,1\nb,0.5,1\ntotal,0.25,-0.5,1\n",
        "a b total\na 1\nb .5 1\ntotal .25 -.5 1\n",
        "Correlations\n\n;a;b;total\na;1\nb;0,5;1\ntotal;0,25;-0,5;1\n",
    ],
)
def test_a_lower_triangle_keeps_the_names_of_its_rows(read, content):
    names = ["a", "b", "total"]
    values = [[1, np.nan, np.nan], [0.5, 1, np.nan], [0.25, -0.5, 1]]
    pd.testing.assert_frame_equal(read(content), pd.DataFrame(values, names, names))


def test_a_triangle_without_names_of_rows(read):
    assert read("a,b,c\n1\n.5,1\n.2,.3,1\n").count().tolist() == [3, 2, 1]


def test_a_saved_matrix_is_renamed_on_both_sides(tmp_path):
    pytest.importorskip("pyarrow")
    matrix = pd.DataFrame([[1, 0.5], [0.5, 1]], ["a", "b"], ["a", "b"])
    for name, content in {"m.csv": matrix.to_csv().encode(), "m.pq": matrix.to_parquet()}.items():
        found = parse_data(content, name, rename={"a": "x"})
        assert list(found.index) == list(found.columns) == ["x", "b"]


def test_a_decimal_mark_that_first_shows_far_down(read):
    rows = "a;b\n" + "x;1\n" * 500
    assert read(rows + "x;1,5\n").b.iloc[-1] == 1.5
    with pytest.raises(indep.IndepError, match="decimals or thousands"):
        read(rows + "x;1,500\n")


def test_a_workbook_with_notes_dates_and_typed_numbers(tmp_path):
    pytest.importorskip("openpyxl")
    days = pd.date_range("2024-01-05", periods=3)
    rows = [
        ["day", "dose"],
        *zip(days, [1.234, "2.5", "n/a"], strict=True),
        ["", ""],
        ["Source: us", ""],
    ]
    pd.DataFrame(rows).to_excel(tmp_path / "data.xlsx", header=False, index=False)
    found = indep.read_data(tmp_path / "data.xlsx")
    assert (found.day.tolist(), found.dose.tolist()[:2]) == (list(days), [1.234, 2.5])
