"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import os
import re
import runpy
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

from accuracy.headlines import README, readme
from scoutline.simulation import League, write_wyscout

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "\n".join(blocks(page, "console")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[2:] for line in lines if line.startswith("$ scoutline ")]


def test_generated_pages_are_current():
    for name, page in runpy.run_path(str(ROOT / "scripts/write_reference.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page(), "run scripts/write_reference.py"


def test_the_accuracy_page_has_a_place_for_each_measured_table():
    places = re.findall(r"^<!-- (\w+) -->\n\| ", (ROOT / "docs/accuracy.md").read_text("utf-8"), re.M)
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "accuracy").glob("*.py"))
    assert sorted(places) == sorted(re.findall(r"^@table\ndef (\w+)", sources, re.M))


def test_the_readme_quotes_the_accuracy_page():
    assert README.read_text("utf-8") == readme(), "run python -m accuracy with any table"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


# These download, wait for a browser, or train many models. Each has tests of its own.
NOT_RUN = [["fetch"], ["demo"], ["serve"], *(["evaluate", what] for what in ("archetypes", "ratings", "xg"))]
# What each page takes for granted. The others work on the Wyscout open data alone.
DATASETS = {
    "README.md": [],
    "guide.md": [],
    "tables.md": [],
    "leagues.md": [],
    "imports.md": [],
    "events.md": [],
    "prices.md": ["fbref"],
    "similarity.md": ["wyscout", "fbref", "fifa"],
}


@pytest.fixture
def users_files(real_data, tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    folder = tmp_path / "files"
    folder.mkdir()
    monkeypatch.chdir(folder)
    links = {
        "transfermarkt": "transfermarkt",
        "transfers": "transfers",
        "fbref-2022-23": "fbref/seven-leagues-2022-23",
        "Eredivisie 2023-24.xlsx": "exports/wyscout-search-results.xlsx",
        "Belgium 2023-24.xlsx": "exports/wyscout-search-results.xlsx",
    }
    for name, target in links.items():
        Path(name).symlink_to(real_data / target)
    Path("exports").mkdir()
    Path("exports/Island League 23-24.xlsx").symlink_to(real_data / "exports/wyscout-search-results.xlsx")
    shutil.make_archive("fbref-2023-24", "zip", real_data / "fbref/worldfootballR-2023-24")
    shutil.unpack_archive(real_data / "fifa/players_21.csv.zip")
    pl.DataFrame({"Player": ["Harry Kane"], "Value": ["90m"]}).write_excel("prices.xlsx")
    speeds = {"Player": ["Harry Kane", "Jonny Castro", "Kyle Walker"], "Top speed": [31.5, 32.0, 36.1]}
    pl.DataFrame(speeds).write_csv("physical.csv")
    Path("table.csv").write_text(
        "Spieler,Minuten,Schüsse,Note,Kommentar\nA Muster,900,2.1,7,gut\n", encoding="utf-8"
    )
    Path("mine.toml").write_text(blocks(ROOT / "docs/tables.md", "toml")[0], encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) or blocks(p, "python")], ids=lambda page: page.name
)
def test_the_examples_run(page, users_files, cli, request):
    for name in DATASETS.get(page.name, ["wyscout"]):
        dataset, copy = request.getfixturevalue(name), cli.workspace.folder / "datasets" / name
        dataset.replace("harry kane")  # Fits the models once, and not again in each page's copy.
        shutil.copytree(dataset.snapshot.storage.folder, copy, copy_function=os.link)
    if page.name == "workspace.md":
        cli.workspace.import_plan(League(teams=2).plan(), "league")
    if page.name == "events.md":
        for seed, name in enumerate(["season", "next-week"]):
            write_wyscout(League(teams=2, first_year=2024 + seed), Path(name))
        shutil.make_archive("next-week", "zip", "next-week")
    for command in commands(page):
        if "--no-serve" in command or not any(command[: len(start)] == start for start in NOT_RUN):
            run = cli(*command, *["--steps", 20] * ("gan" in command))
            assert run.code == 0, f"{command}: {run.err}"
    for code in blocks(page, "python"):
        exec(code, {})
