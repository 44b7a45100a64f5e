import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.markup.tree import Run, Table
from chatbinder.writers.shared.columns import CELL_PADDING, fit_table


def table(*rows):
    header, *body = [[[Run(text)] if text else [] for text in row] for row in rows]
    return Table([None] * len(header), header, body)


def test_a_small_table_stays_small():
    (fit,) = fit_table(table(["a", "b"], ["1", "2"]), 460, 10)
    assert fit.size == 10
    assert sum(fit.widths) < 150


def test_prose_gets_the_room_that_short_columns_leave():
    (fit,) = fit_table(table(["No.", "Due date", "Remarks"], ["1", "3 May 2026", "word " * 60]), 460, 10)
    number, date, remarks = fit.widths
    assert number < 40 < 60 < date < 100 < remarks
    assert sum(fit.widths) == pytest.approx(460)


def test_type_shrinks_before_a_table_is_cut():
    (fit,) = fit_table(table(["Heading"] * 10), 460, 10)
    assert 7 <= fit.size < 10


def test_padding_shrinks_only_where_it_saves_a_table_from_being_cut():
    (tight,) = fit_table(table(["Heading"] * 12), 460, 10)
    assert tight.padding < CELL_PADDING
    for count in (10, 30):
        assert {fit.padding for fit in fit_table(table(["Heading"] * count), 460, 10)} == {CELL_PADDING}


def test_each_part_of_a_cut_table_repeats_the_first_column():
    names = [f"Heading{number}" for number in range(30)]
    headers = [[cell[0].text for cell in fit.table.header] for fit in fit_table(table(names), 460, 10)]
    assert len(headers) > 1
    assert {header[0] for header in headers} == {names[0]}
    assert [name for header in headers for name in header[1:]] == names[1:]


@given(st.lists(st.text("aW 中", max_size=60), min_size=1, max_size=90), st.integers(180, 500))
def test_any_table_fits(cells, room):
    for fit in fit_table(table(cells), room, 10):
        assert sum(fit.widths) <= room + 0.01
        assert min(fit.widths) > 10
        # Word's limit.
        assert len(fit.widths) <= 63
