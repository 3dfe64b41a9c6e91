import numpy as np
import polars as pl
import pytest

from scoutline.calibration import ESTIMATORS, calibration_error


@pytest.fixture
def check(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "forecasts.csv").write_text(text)
        return cli(
            "calibration",
            tmp_path / "forecasts.csv",
            "--prob",
            "p",
            "--outcome",
            "y",
            "--format",
            "csv",
            *options,
        )

    return run


def overconfident():
    random = np.random.default_rng(0)
    scores = random.random(400)
    return pl.DataFrame({"p": scores, "y": random.random(400) < 0.25 + scores / 2})


def read(result):
    assert result.code == 0, result.err
    return pl.read_csv(result.out.encode())


def test_it_reports_five_estimators_their_bias_and_a_picture(check, tmp_path):
    table = overconfident()
    rows = read(check(table.write_csv(), "--norm", "1", "--bias", "--compare", "--plot", tmp_path / "a.png"))
    assert tuple(rows["estimator"]) == ESTIMATORS
    assert rows["error"].to_list() == pytest.approx(
        [calibration_error(table["p"], table["y"], e, norm=1) for e in ESTIMATORS], abs=1e-6
    )
    assert (rows["low"] < rows["error"]).all() and (rows["error"] < rows["high"]).all()
    assert (rows["least_bias"].abs() <= rows["bias"].abs()).all()
    assert (rows["after_beta"] < rows["error"]).all()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("p,y\n0.9,0\n0.9,0\n", []),
        ("p;y\n0,9;No\n0,9;No\n", []),
        ("p,y\n90%,FALSE\n90%,FALSE\n0.5,\n", []),
        ("p,y\n0.1,won\n0.1,won\n", ["--positive", "Won"]),
    ],
)
def test_forecasts_are_read_as_people_write_them(check, text, options):
    assert read(check(text, *options))["error"].to_list() == pytest.approx([0.9] * 5)


def test_a_forecast_whose_outcome_is_still_open_is_recalibrated(check):
    rows = read(check(overconfident().write_csv() + "0.95,\n", "--recalibrate", "beta"))
    assert rows["recalibrated"][-1] == pytest.approx(0.725, abs=0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p,y\n0.5,1\n1.5,0\n", "row 3: '1.5'"),
        ("p,y\n0.5,1\n0.5,0\n0.5,2\n", "holds 0, 1, 2"),
        ("p,y\n0.5,1\n0.5,-1\n", "--positive"),
        ("p,y\n", "no rows"),
        ("", "empty"),
        ("q,y\n0.5,1\n", "no column 'p'"),
    ],
)
def test_bad_files_are_explained(check, text, message):
    result = check(text)
    assert result.code == 2
    assert "forecasts.csv" in result.err and message in result.err
