import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from slz_landing.core.errors import InputError
from slz_landing.recordings.px4_parameters import read_parameters
from slz_landing.recordings.tables import read_table


class Row(BaseModel):
    file: str
    roll_deg: float


@pytest.mark.parametrize(
    "text",
    [
        'file,roll_deg\n"a,1",-1.5',
        "\ufeffsep=;\r\nRoll (deg);File\r\n-1,5;a,1\r\n;\r\n",
        "Flight 7, Monday\n\nfile\troll_deg\tnote\n a,1 \t\N{MINUS SIGN}1.5\twindy\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, "utf-8")
    assert read_table(tmp_path / "t.csv", Row) == [Row(file="a,1", roll_deg=-1.5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,roll_deg\na,1,5", "line 2: has more values"),
        ("file;roll_deg\na;1.000,5", "line 2: roll_deg"),
        ("file,roll_deg,File\na,1,b", "two columns"),
        ("Monday\nfile,pitch_deg\na,1", "it lacks roll_deg$"),
        ("file,roll_deg\n,deg\na,1", "line 2: roll_deg.*got 'deg'"),
        ("file,roll_deg", "no rows"),
        ("a,1", "needs a header with file, roll_deg"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.csv", Row)


class Height(BaseModel):
    file: str
    height_m: float


@given(
    st.sampled_from([",", ", ", ";", "\t"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from([str.lower, str.upper]),
)
def test_delimiters_line_ends_and_case_do_not_matter(tmp_path_factory, gap, end, encoding, case):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    text = end.join([case(f"height_m{gap}file"), f'1.5{gap}"é 1.png"', gap, ""])
    path.write_bytes(text.encode(encoding))
    assert read_table(path, Height) == [Height(file="é 1.png", height_m=1.5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("file,height_m\na,1,5", "line 2: has more"), ("file\na", "height_m"), ("", "header")],
)
def test_a_faulty_table_is_refused_with_the_place(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.csv", Height)


def test_px4s_parameters_may_be_typed_in_lower_case_but_not_be_none(tmp_path):
    (tmp_path / "p").write_text("com_of_loss_t,1.5\n,\n")
    assert read_parameters(tmp_path / "p") == {"COM_OF_LOSS_T": 1.5}
    (tmp_path / "p").write_text("# Onboard parameters\n")
    with pytest.raises(InputError, match="no parameters"):
        read_parameters(tmp_path / "p")
