"""The short cuts on columns give what Polars gives."""

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from scoutline.domain.series import each, first_known, folded
from scoutline.domain.text import fold

NAMES = st.lists(st.none() | st.text(max_size=12) | st.text("Ab '’-ßİ北é", max_size=12), max_size=8)


@given(NAMES)
def test_a_column_folds_as_its_names_do(names):
    assert folded(pl.Series(names, dtype=pl.String)).to_list() == [name and fold(name) for name in names]


@given(NAMES, st.sampled_from([1, 3000]))
def test_each_is_a_map_at_any_length(names, times):
    cells = pl.Series(names * times, dtype=pl.String)
    assert each(cells, lambda name: len(name) or None, pl.Int64).equals(
        cells.str.len_chars().cast(pl.Int64).replace(0, None)
    )


@given(st.lists(st.tuples(*[st.none() | st.integers(0, 9)] * 3)))
def test_the_first_known_is_a_coalesce(rows):
    table = pl.DataFrame(rows, dict.fromkeys("abc", pl.Int64), orient="row")
    assert first_known(*table).equals(table.select(pl.coalesce(pl.all())).to_series(), check_names=True)
