"""Downloading open data, from its publisher or from the mirror that `SCOUTLINE_MIRROR` names."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pooch
import requests

from scoutline.domain import progress
from scoutline.domain.errors import InputError, NotFoundError, UnreachableError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import parse_season
from scoutline.domain.text import fold, listed, plural
from scoutline.readers import json_files
from scoutline.readers.sources import Source

WYSCOUT_ADDRESS = "https://ndownloader.figshare.com/files"
# The publisher's number and checksum of each file. The small ones come first, so that trouble shows early.
WYSCOUT_FILES = {
    "teams.json": (15073697, "md5:1381ff9449f21105090729cf0e086b5b"),
    "players.json": (15073721, "md5:f28ddf6326281efeda6488b2169f5609"),
    "matches.zip": (14464622, "md5:51d80beb17480919f69a53a0152c2d71"),
    "events.zip": (14464685, "md5:7c20e8647e7eda58d7838a0c7b1ec6ab"),
}
WYSCOUT_CREDIT = (
    "Wyscout open data (80 MB), published by Luca Pappalardo and Emanuele Massucco under CC BY 4.0. "
    "Cite: Pappalardo et al., Scientific Data 6:236 (2019)."
)
STATSBOMB_ADDRESS = "https://raw.githubusercontent.com/hudl/open-data/master/data"
STATSBOMB_TERMS = (
    "StatsBomb open data is for research only: no redistribution and no commercial use. Credit StatsBomb "
    "in whatever you publish. The full terms are at https://github.com/hudl/open-data."
)

_SECONDS_TO_CONNECT_AND_TO_HEAR = (4, 20)
_DOWNLOADS_AT_ONCE = 6
_CHECKSUM_LINE = re.compile(r"^([0-9a-f]{64}|[0-9a-f]{32}) [ *]?(?:\./)?(.+?)\r?$", re.MULTILINE)

pooch.get_logger().setLevel("WARNING")  # We report progress ourselves.


def download(
    provider: str, folder: Path, competition: str | None = None, season: str | None = None
) -> list[Path]:
    """The provider's files, kept under `folder`. What is there already, and sound, is not fetched again."""
    if provider == "wyscout":
        if competition or season:
            text = "The Wyscout open data comes whole: leave out {option:competition} and {option:season}."
            raise InputError(Notice("comes_whole", text))
        progress.report(WYSCOUT_CREDIT)
        site = _Site.of(provider, folder)
        return [site.get(name, with_bar=True) for name in WYSCOUT_FILES]
    if provider == "statsbomb":
        season = season and parse_season(season)
        progress.report(STATSBOMB_TERMS)
        return _statsbomb(_Site.of(provider, folder), competition, season)
    raise InputError(f"There is no open data called '{provider}'. Choose wyscout or statsbomb.")


class _MissingError(UnreachableError):
    """The server answered, and does not have the file."""


@dataclass(frozen=True)
class _Site:
    provider: str
    folder: Path
    mirror: str
    checksums: dict[str, str]

    @classmethod
    def of(cls, provider: str, folder: Path) -> "_Site":
        mirror = os.environ.get("SCOUTLINE_MIRROR", "").strip().rstrip("/")
        if not mirror:
            return cls(provider, folder / provider, "", {})
        if not mirror.startswith(("http://", "https://")):
            raise InputError(f"SCOUTLINE_MIRROR is '{mirror}'. It must start with http:// or https://.")
        (folder / "checksums.txt").unlink(missing_ok=True)
        listing = _retrieve(f"{mirror}/checksums.txt", folder / "checksums.txt", None)
        lines = _CHECKSUM_LINE.findall(listing.read_text("utf-8-sig", "replace"))
        checksums = {name: f"{'md5' if len(sum_) == 32 else 'sha256'}:{sum_}" for sum_, name in lines}
        return cls(provider, folder / provider, mirror, checksums)

    def get(self, name: str, *, with_bar: bool = False, changes: bool = False) -> Path:
        path = self.folder / name
        if self.mirror:
            listed_as = f"{self.provider}/{name}"
            if listed_as not in self.checksums:
                raise _MissingError(f"{self.mirror}/checksums.txt does not list {listed_as}.")
            return _retrieve(f"{self.mirror}/{listed_as}", path, self.checksums[listed_as], with_bar)
        if self.provider == "wyscout":
            number, checksum = WYSCOUT_FILES[name]
            return _retrieve(f"{WYSCOUT_ADDRESS}/{number}", path, checksum, with_bar)
        if changes:
            path.unlink(missing_ok=True)
        # StatsBomb publishes no checksums. Being whole JSON is the check, so that no error page is kept.
        url = f"{STATSBOMB_ADDRESS}/{name}"
        try:
            json_files.decode(Source(url, _retrieve(url, path, None)), msgspec.Raw, "JSON")
        except InputError as error:
            path.unlink(missing_ok=True)
            raise error if isinstance(error, UnreachableError) else UnreachableError(error.notice) from None
        return path


class _Bar:
    """The progress bar that pooch expects."""

    def __init__(self, label: str) -> None:
        self.label, self.total, self.done = label, 0, 0

    def update(self, size: int) -> None:
        self.done += size
        if self.done < self.total:
            progress.report(self.label, self.done, self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        progress.report(self.label, 1, 1)


def _retrieve(url: str, path: Path, checksum: str | None, with_bar: bool = False) -> Path:
    # Pooch writes under another name until the checksum fits, so an interrupted download leaves no half file.
    downloader = pooch.HTTPDownloader(
        progressbar=with_bar and _Bar(f"Downloading {path.name}"),
        chunk_size=1 << 18,
        timeout=_SECONDS_TO_CONNECT_AND_TO_HEAR,
    )
    try:
        pooch.retrieve(url, checksum, path.name, path.parent, downloader=downloader)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", None)
        kind = _MissingError if status == 404 else UnreachableError
        raise kind(f"Cannot download {url}: the server answered with error {status}.") from error
    except requests.RequestException as error:
        raise UnreachableError(
            f"Cannot download {url}: there is no connection, or it broke off. Finished files are kept."
        ) from error
    except ValueError as error:
        raise UnreachableError(f"{url} does not match its checksum, and was thrown away.") from error
    return path


class _Edition(msgspec.Struct):
    competition_id: int
    season_id: int
    competition_name: str
    season_name: str


class _Fixture(msgspec.Struct):
    match_id: int


def _statsbomb(site: _Site, competition: str | None, season: str | None) -> list[Path]:
    catalogue = site.get("competitions.json", changes=True)
    editions = json_files.decode(Source(str(catalogue), catalogue), list[_Edition], "a list of competitions")
    lists = [
        site.get(f"matches/{edition.competition_id}/{edition.season_id}.json", changes=True)
        for edition in _chosen(editions, competition, season)
    ]
    ids = [
        match.match_id
        for path in lists
        for match in json_files.decode(Source(str(path), path), list[_Fixture], "a list of matches")
    ]

    def match_files(match_id: int) -> list[Path]:
        try:
            return [site.get(f"{kind}/{match_id}.json") for kind in ("events", "lineups")]
        except _MissingError:
            return []  # The import names the listed matches that have no events.

    with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
        label = f"Downloading {plural(len(ids), 'match', 'matches')}"
        fetched = progress.track(pool.map(match_files, ids), label, len(ids))
        try:
            return [catalogue, *lists, *(path for paths in fetched for path in paths)]
        finally:
            pool.shutdown(cancel_futures=True)


def _chosen(editions: list[_Edition], competition: str | None, season: str | None) -> list[_Edition]:
    seasons: dict[str, list[str]] = {}
    for edition in editions:
        seasons.setdefault(edition.competition_name, []).append(parse_season(edition.season_name))
    wanted = fold(competition or "")
    exact = {
        e.competition_name for e in editions if wanted in (fold(e.competition_name), str(e.competition_id))
    }
    fitting = sorted(exact or (name for name in seasons if wanted in fold(name)))
    if len(fitting) != 1 or not wanted:
        menu = "".join(
            f"\n  {name}: {', '.join(sorted(seasons[name]))}" for name in fitting or sorted(seasons)
        )
        text = "Choose one of these with {option:competition}, and perhaps a {option:season}:{menu}"
        raise InputError(Notice("choose_competition", text, menu=menu))
    [name] = fitting
    if season and season not in seasons[name]:
        text, held = (
            "{option:season}: {name} has no {season}. It has {held}.",
            listed(sorted(seasons[name]), 30),
        )
        raise NotFoundError(Notice("no_such_season", text, name=name, season=season, held=held))
    return [
        e for e in editions if e.competition_name == name and season in (None, parse_season(e.season_name))
    ]
