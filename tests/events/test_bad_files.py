"""A bad file is named with its fault, and the dataset stays as it was."""

import copy
import gzip
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import msgspec
import pytest
from events import made_up as m
from events.made_up import StatsBomb, Wyscout, files_of
from hypothesis import given, settings
from hypothesis import strategies as st

from scoutline import InputError, Workspace
from scoutline.readers import json_files, sources
from scoutline.readers.sources import Source, gathered


def wyscout_files(folder):
    match = Wyscout(score=(1, 0)).substitute(9, 12, 60).add(m.SHOT, 9, "1H", 9, m.GOAL, at=[(88, 50)])
    return m.write_wyscout(folder, match)


def statsbomb_files(folder):
    match = StatsBomb(score=(1, 0)).shot(9, outcome=97, freeze_frame=[{"location": [1, 2], "teammate": True}])
    return m.write_statsbomb(folder, match.add(19, 9, 2, 15, substitution={"replacement": match.man(12)}))


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (wyscout_files, "events_Test.json"),
        (wyscout_files, "matches_Test.json"),
        (wyscout_files, "players.json"),
        (statsbomb_files, "events/1001.json"),
        (statsbomb_files, "lineups/1001.json"),
    ],
)
@pytest.mark.parametrize(("kept", "cause"), [(0, "empty"), (0.01, "cut off"), (0.9, "cut off")])
def test_a_truncated_or_empty_file(cli, tmp_path, write, name, kept, cause):
    folder = write(tmp_path / "files")
    cli("import", folder, "--dataset", "test")
    before, content = files_of(cli.workspace), (folder / name).read_bytes()
    (folder / name).write_bytes(content[: int(len(content) * kept)])
    run = cli("import", folder, "--dataset", "test")
    assert run.code == 2
    assert name in run.err
    assert cause in run.err
    assert files_of(cli.workspace) == before


@pytest.mark.parametrize("form", ["zip", "gztar", "xztar"])
@pytest.mark.parametrize(
    "spoil", [lambda b: b[: len(b) // 2], lambda b: b[:150] + bytes(40) + b[190:], lambda b: b""]
)
def test_a_damaged_archive(workspace, tmp_path, form, spoil):
    archive = Path(shutil.make_archive(tmp_path / "season", form, wyscout_files(tmp_path / "files")))
    archive.write_bytes(spoil(archive.read_bytes()))
    with pytest.raises(InputError, match=archive.name):
        workspace.import_files(archive, "test")
    assert workspace.store.names() == []


def test_paths_that_hold_nothing_or_too_little(workspace, tmp_path):
    (tmp_path / "empty").mkdir()
    folder = wyscout_files(tmp_path / "files")
    for path, cause in {
        tmp_path / "absent": "no such file",
        tmp_path / "empty": "hold no files",
        folder / "events_Test.json": "needs its matches",
        m.write(tmp_path / "other.json", {"a": 1}): "other.json",
    }.items():
        with pytest.raises(InputError, match=cause):
            workspace.import_files(path, "test")


@pytest.mark.parametrize("start", [b"", b'[{"matchId": 1, "eventSec": 1, "matchPeriod": "1H", "more": '])
def test_json_nested_without_end(workspace, tmp_path, start):
    folder = wyscout_files(tmp_path / "files")
    (folder / "events_Bomb.json").write_bytes(start + b"[" * 1_000_000)
    with pytest.raises(InputError, match=r"events_Bomb\.json: the JSON is nested too deeply"):
        workspace.import_files(folder, "test")


def test_archives_nested_too_deep(workspace, tmp_path):
    content = b"{}"
    for level in range(sources.MAX_ARCHIVE_NESTING + 1):
        with zipfile.ZipFile(path := tmp_path / "deep.zip", "w") as archive:
            archive.writestr("inner.zip" if level else "inner.json", content)
        content = path.read_bytes()
    with pytest.raises(InputError, match="nested 3 deep at most"):
        workspace.import_files(path, "test")


def test_a_huge_file_is_refused_unread(workspace, tmp_path):
    with (tmp_path / "events.json").open("wb") as sparse:
        sparse.truncate(sources.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 1,024 MB"):
        workspace.import_files(tmp_path / "events.json", "test")


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_FILE_BYTES", "over the limit"),
        ("MAX_UNPACKED_BYTES", "unpacks to more"),
        ("MAX_FILES", "at most"),
    ],
)
@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_limits_on_archives(workspace, tmp_path, monkeypatch, limit, cause, form):
    archive = shutil.make_archive(tmp_path / "season", form, wyscout_files(tmp_path / "files"))
    monkeypatch.setattr(sources, limit, 2)
    with pytest.raises(InputError, match=cause):
        workspace.import_files(archive, "test")


def test_a_gzip_bomb_stops_at_the_limit(workspace, tmp_path, monkeypatch):
    (tmp_path / "bomb.json.gz").write_bytes(gzip.compress(b"[" + b" " * 10_000_000))
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(InputError, match=r"bomb\.json\.gz: the file is over the limit"):
        workspace.import_files(tmp_path / "bomb.json.gz", "test")


def test_names_in_an_archive_never_reach_the_disk(tmp_path):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as archive:
        archive.writestr("../outside.json", "[1]")
    (scratch := tmp_path / "scratch").mkdir()
    with gathered([tmp_path / "odd.zip"], scratch) as [source]:
        assert source.read() == b"[1]"
    assert not list(tmp_path.rglob("outside.json"))


def places(value, trail=()):
    yield trail
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else {0, len(value) - 1} if value else ():
            yield from places(value[key], (*trail, key))


ODD_VALUES = [None, "", "x", "NaN", "-1", -1, 0, 7, 300, 10**12, 10**30, 1e300, True, [], {}, [[]], "gone"]


@settings(max_examples=80)
@given(st.sampled_from([wyscout_files, statsbomb_files]), st.data())
def test_any_one_wrong_value_is_read_or_refused(write, data):
    with tempfile.TemporaryDirectory() as scratch:
        folder = write(Path(scratch) / "files")
        path = data.draw(st.sampled_from(sorted(folder.rglob("*.json"))))
        parent = content = json.loads(path.read_text())
        *trail, last = data.draw(st.sampled_from(list(places(content))[1:]))
        for key in trail:
            parent = parent[key]
        parent[last] = copy.deepcopy(data.draw(st.sampled_from(ODD_VALUES)))
        if parent[last] == "gone":
            del parent[last]
        m.write(path, content)
        workspace = Workspace(Path(scratch) / "workspace")
        try:
            workspace.import_files(folder, "test")
        except InputError:
            assert workspace.store.names() == []
        else:
            dataset = workspace.dataset()
            assert dataset.appearances["minutes"].is_between(0, dataset.match_table["minutes"].max()).all()


TRICKY_TEXT = st.sampled_from(["", "é", '}, {"key": 1}, {', "]", "\\"])
ENTRIES = st.lists(
    st.fixed_dictionaries(
        {"id": TRICKY_TEXT, "key": st.integers(0, 9), "in": st.just([{"id": 1}, {"id": 2}])}
    ),
    max_size=40,
)


@given(ENTRIES, st.integers(5, 400), st.integers(1, 5), st.sampled_from([None, 1]))
def test_stretches_of_a_list_give_each_entry_once(entries, piece, pieces_a_stretch, indent):
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "PIECE_BYTES", piece)
        size = (path := Path(scratch) / "list.json").write_bytes(
            json.dumps(entries, indent=indent, ensure_ascii=False).encode()
        )
        starts = range(0, size, piece * pieces_a_stretch)
        read = [
            msgspec.to_builtins(entry)
            for ends in zip(starts, [*starts[1:], None], strict=True)
            for some in json_files.decode_in_pieces(Source("list", path), list[dict], "a list", "key", *ends)
            for entry in some
        ]
    assert read == entries


@settings(max_examples=15)
@given(st.lists(st.integers(1, 95), max_size=5), st.integers(0, 45), st.randoms())
def test_minutes_add_up_whatever_the_changes_and_the_order_of_events(changes, red_minute, random):
    match = Wyscout().add(m.FOUL, 2, "1H", red_minute, m.RED)
    for place, minute in enumerate(changes):
        match.substitute(3 + place, 12 + place, minute)
    random.shuffle(match.events)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch) / "workspace")
        workspace.import_files(m.write_wyscout(Path(scratch) / "files", match), "test")
        played = workspace.dataset().appearances.filter(team="Reds")["minutes"].sum()
    assert played == pytest.approx(10 * 98 + red_minute)
