import pytest
from events import made_up as m


@pytest.fixture
def week(tmp_path):
    """Writes the files of some made-up matches."""

    def write(*numbers, shooter=9):
        matches = [m.Wyscout(n).add(m.SHOT, shooter, at=[(88, 50)]) for n in numbers]
        return m.write_wyscout(tmp_path / f"week-{numbers[0]}-{shooter}", *matches)

    return write
