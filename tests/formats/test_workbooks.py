"""A workbook gives what its CSV would."""

import re
from datetime import date, datetime, time, timedelta

import pytest

from skills_app.formats.archives import unzip, zipped
from skills_app.formats.workbooks import read_workbook
from tests.support.samples import cases_in, workbook_of

DAY = datetime(2026, 1, 2)


def formatted(rows, **formats):
    def adjust(sheet):
        for place, code in formats.items():
            sheet[place].number_format = code

    return workbook_of(rows, adjust)


def rewritten(book, pattern, replacement):
    """For what other programs write, and openpyxl does not."""
    parts = {each.path: re.sub(pattern, replacement, each.data) for each in unzip(book)}
    assert parts != {each.path: each.data for each in unzip(book)}
    return zipped(parts)


def only_cell(book):
    [(_, [(_, [cell])])] = read_workbook(book)
    return cell


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.15, "0%", "15%"),
        (0.0725, "0.0%", "7.3%"),
        (0.15, "[$-409]0.00%", "15.00%"),
        (123, "00000", "00123"),
        (13800138000, r"000\-0000\-0000", "138-0013-8000"),
        (42, '"A-"0000', "A-0042"),
        ("42", '"A-"@', "A-42"),
        (" as  typed ", '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_);_(@_)', " as  typed "),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-5, r"#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]", "-5.00 €"),
        (2.675, "0.00", "2.68"),
        (123456789012345, "General", "123456789012345"),
        (123456789012345, "@", "123456789012345"),
        (0.00001, "General", "0.00001"),
        (1e300, "0.00", "1E+300"),
        (True, "General", "TRUE"),
        (DAY, "dd.mm.yyyy", "02.01.2026"),
        (DAY, "d-mmm-yy", "2-Jan-26"),
        (DAY, 'yyyy"年"m"月"d"日"', "2026年1月2日"),
        (DAY, "mm-dd-yy", "2026-01-02"),
        (time(9, 10), "h:mm", "9:10"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=26, minutes=10), "[h]:mm:ss", "26:10:00"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, code, text):
    assert only_cell(formatted([[value]], A1=code)) == text


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (b"10042.0", "10042"),
        (b"1.3800138E10", "13800138000"),
        (b"1.234567890123456E15", "1234567890123456"),
        (b"1.2345678901234568E+18", "1.23456789012346E+18"),
        (b"0.30000000000000004", "0.3"),
        (b"1.1000000000000001", "1.1"),
    ],
)
def test_a_number_is_the_same_however_a_program_wrote_it(written, text):
    assert only_cell(rewritten(workbook_of([[7]]), rb"<v>7<", b"<v>%b<" % written)) == text


def test_a_chinese_spreadsheets_built_in_date_is_not_a_count_of_days():
    book = rewritten(formatted([[46024]], A1="0%"), rb'numFmtId="9"', b'numFmtId="31"')
    assert only_cell(book) == "2026-01-02"


def test_a_row_from_google_sheets_keeps_its_meaning():
    rows = [["message", "skill", "must_pass", "today"], [10042, "order", 1, DAY]]
    book = rewritten(formatted(rows, D2="d/m/yyyy"), rb'(t="n"><v>\d+)<', rb"\1.0<")
    [case] = cases_in(book)
    assert (case.message, case.must_pass) == ("10042", True)
    assert case.conversation.today == date(2026, 1, 2)
    assert cases_in("message,skill,must_pass\nHi,order,1.0")[0].must_pass
