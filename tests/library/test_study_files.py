"""One table, saved in the ways that people and spreadsheets save it."""

import gzip

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from snippets.datasets import make_sensors
from snippets.study import load_table, run_study
from snippets.study.table.reading import read_table
from snippets.study.table.roles import Roles

FRAME = make_sensors(n_machines=6, n_readings=5)[["wear", "machine", "s01", "s02"]]
FRAME = FRAME.round(2).assign(
    town=["Zürich", "北京", "NA"] * 10,
    postcode=["01234", "02139"] * 15,
    hours=np.arange(30) * 1700 % 9001,
    day=pd.date_range("2024-03-01", periods=30),
    s02=lambda frame: frame["s02"].mask(frame.index % 7 == 3),
)
ROLES = Roles("wear", "machine", "day")


def as_text(frame=FRAME, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)


TEXT = as_text()
HEADER, BODY = TEXT.split("\n", 1)
GROUPED = FRAME.assign(hours=FRAME["hours"].map("{:,}".format))


@pytest.fixture
def load(tmp_path):
    def load(text, saved_as="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return load_table(tmp_path / "table.csv", **options)

    return load


def assert_is_the_table(frame):
    table, expected = read_table(frame, ROLES), read_table(FRAME, ROLES)
    pd.testing.assert_frame_equal(table.features, expected.features)
    for part in ("y", "groups", "times"):
        np.testing.assert_array_equal(getattr(table, part), getattr(expected, part))


SAME = {
    "plain": TEXT,
    "byte-order mark": "\ufeff" + TEXT,
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "empty rows": f"\n{HEADER}\n\n,,,,\n{BODY},,,,\n , , , ,\n\n",
    "trailing commas": TEXT.replace("\n", ",\n"),
    "trailing commas below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "spaces around commas": TEXT.replace(",", " , "),
    "quoted": as_text(quoting=1),
    "with its index": as_text(index=True),
    "semicolons": as_text(sep=";"),
    "tabs": as_text(sep="\t"),
    "European": as_text(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "European, with its separator named": "sep=;\n" + as_text(sep=";", decimal=","),
    "quoted decimal commas": as_text(decimal=","),
    "thousands": as_text(GROUPED),
    "American dates": as_text(date_format="%m/%d/%Y"),
    "Chinese dates": as_text(date_format="%Y年%m月%d日"),
    "named months": as_text(date_format="%d-%b-%Y"),
    "SPSS": as_text(date_format="%m/%d/%Y %I:%M:%S %p", na_rep="#NULL!"),
    "SAS": as_text(date_format="%d%b%Y", na_rep="."),
    "R": as_text(sep=" ", quoting=2),
    "title": "Wear, by machine\nMarch\n\n" + TEXT,
    "padded title": "Wear,,,,,,,\n,,,,,,,\n" + TEXT,
    **{word: as_text(na_rep=word) for word in ("NA", "None", "#N/A", "NULL", " ")},
}


@pytest.mark.parametrize("form", SAME)
def test_these_forms_give_the_same_table(load, form):
    assert_is_the_table(load(SAME[form]))


def test_a_compressed_file(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(TEXT.encode()))
    assert_is_the_table(load_table(tmp_path / "table.csv.gz"))


@pytest.mark.parametrize("title_rows", [0, 3])
def test_a_workbook_with_a_title_merged_cells_and_words_for_gaps(tmp_path, title_rows):
    path, frame = tmp_path / "table.xlsx", FRAME.sort_values("machine")
    frame.to_excel(path, index=False, na_rep="NA", startrow=title_rows, startcol=1)
    book = load_workbook(path)
    for first in range(title_rows + 2, title_rows + 32, 5):
        book.active.merge_cells(f"C{first}:C{first + 4}")
    if title_rows:
        book.active["A1"] = "Wear"
        book.active.merge_cells("A1:H1")
    book.create_sheet("Empty")
    book.save(path)
    assert_is_the_table(load_table(path))


def test_one_of_several_sheets_must_be_named(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "table.xlsx") as writer:
        FRAME.head().to_excel(writer, sheet_name="2023", index=False)
        FRAME.to_excel(writer, sheet_name="2024", index=False)
    with pytest.raises(ValueError, match=r"\['2023', '2024'\]. Pass sheet_name="):
        load_table(path)
    assert_is_the_table(load_table(path, sheet_name="2024"))


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le"])
def test_another_encoding_names_the_setting(load, encoding):
    with pytest.raises(ValueError, match="pass encoding="):
        load(TEXT, encoding)
    assert_is_the_table(load(TEXT, encoding, encoding=encoding))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n1,2,3\n12,345,2,3\n1,2,3\n", "Row 3 of the file has 4 cells"),
        ("a,b,c\n1,2,3\n12,345,2,\n1,2,3\n", "Row 3 of the file has 4 cells"),
        ("a,b\n1,5,2,5\n1,5,3,5\n", "Row 2 of the file has 4 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 has a stray quotation mark"),
        ("\n\n", "is empty"),
    ],
)
def test_cells_are_never_dropped_in_silence(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_what_is_left_out_or_filled_reaches_the_studys_notes(load):
    frame = load("Wear in March\n" + TEXT + "1.5,3,0.2\n")
    notes = " ".join(read_table(frame, Roles("wear", leave_out="day")).notes)
    assert "above the header: 'Wear in March'" in notes
    assert "filled with gaps: 1, first row 33" in notes


@pytest.mark.parametrize(
    ("cells", "options", "value"),
    [("1.250", {"decimal": ","}, 1250), ("1,250", {"decimal": ","}, 1.25)],
)
def test_an_ambiguous_number_names_the_setting(load, cells, options, value):
    text = "y;x\n" + "".join(f"{k**2};{cells if k % 2 else 980}\n" for k in range(30))
    with pytest.raises(ValueError, match="'x' holds.*decimals or thousands.*decimal="):
        load(text)
    assert load(text, **options)["x"][1] == value


@pytest.mark.parametrize(
    "text",
    [
        'pay,answers\n"1,250","1,2"\n950,1\n',
        "pay;month\n1.250;10.2024\n",
        "pay;x\n2.500;4\n",
    ],
)
def test_a_list_or_a_month_settles_no_decimal_mark(load, text):
    with pytest.raises(ValueError, match="'pay' holds.*decimal="):
        load(text)


def test_settings_apply_before_any_guess(load):
    text = "flag;code;n;day\nTRUE;1.1;-999,00;01/02/2024\nFALSE;1.10;1,7;03/04/2024\n"
    dates = {"parse_dates": ["day"], "dayfirst": True}
    frame = load(
        text, dtype={"flag": bool, "code": "category"}, na_values=-999, **dates
    )
    assert frame.iloc[1].tolist() == [False, "1.10", 1.7, pd.Timestamp("2024-04-03")]
    assert np.isnan(frame["n"][0])
    with pytest.raises(TypeError, match="cannot safely cast"):
        load(text, dtype={"n": int})


def test_formulas_without_results_are_no_gaps(tmp_path):
    FRAME.assign(twice="=2*A2").to_excel(tmp_path / "table.xlsx", index=False)
    with pytest.raises(ValueError, match="cell I2 has never been computed"):
        load_table(tmp_path / "table.xlsx")


def test_a_row_of_averages_is_refused(load):
    with pytest.raises(ValueError, match="row 30, 'machine' is 'Average'"):
        read_table(load(f"{TEXT}{FRAME['wear'].mean():.2f},Average,,,\n"), ROLES)


def test_a_few_new_rows_keep_their_labels(load):
    rooms = np.resize(["None", "1", "2", "3+"], 80)
    frame = pd.DataFrame({"rooms": rooms, "y": np.arange(80) % 4 - np.arange(80) / 800})
    study = run_study(frame, "y")
    expected = study.predict(frame[[True, False, True] + [False] * 77])
    np.testing.assert_allclose(study.predict(load("rooms\nNone\n2\n")), expected)


def test_an_ambiguous_date_names_the_setting(load):
    text = as_text(FRAME.assign(day=[f"01/{k % 12 + 1}/2024" for k in range(30)]))
    with pytest.raises(ValueError, match="dayfirst="):
        read_table(load(text), ROLES)
    assert load(text, dayfirst=True)["day"][1] == pd.Timestamp("2024-02-01")


def test_the_settings_of_pandas_still_work(load):
    text = "x y code\n1 ? 7\n2 3 8\n"
    frame = load(text, sep=r"\s+", na_values=["?"], dtype={"code": str})
    assert frame.fillna(-1).to_numpy().tolist() == [[1, -1, "7"], [2, 3, "8"]]
    assert list(load(TEXT, usecols=["town"], nrows=3)["town"]) == [
        "Zürich",
        "北京",
        "NA",
    ]


def test_long_codes_stay_apart(load):
    assert load("card,x\n110101199003071231,1\n110101199003071232,2\n")[
        "card"
    ].is_unique


def test_a_row_of_totals_is_refused(load):
    with pytest.raises(ValueError, match="row 30, 'wear'.*row of totals"):
        read_table(load(f"{TEXT}{FRAME['wear'].sum():.2f},Total,,,\n"), ROLES)


def test_a_repeated_header_is_reported(load):
    twice = as_text(pd.concat([FRAME, FRAME["s01"]], axis="columns"))
    assert "repeated header: 's01.1'" in " ".join(read_table(load(twice), ROLES).notes)
