"""From the paths that a user gives to the files in them: folders walked, archives opened, sizes checked."""

import codecs
import errno
import shutil
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO, cast

from isal import igzip, isal_zlib

from scoutline.domain.errors import InputError, WorkspaceError
from scoutline.domain.notices import Notice

MAX_FILE_BYTES = 1024**3
MAX_UNPACKED_BYTES = 64 * 1024**3
MAX_ARCHIVE_NESTING = 3
MAX_FILES = 500_000

_GZIP_RATIO = 12
_NAME_IS_UTF8 = 0x800
_TAR_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
# RuntimeError is how zipfile reports a password or an unknown method.
DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    UnicodeDecodeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    cast(type[Exception], isal_zlib.error),
    LZMAError,
)


@dataclass(frozen=True)
class Source:
    """One file, on disk or in a zip archive, and gzipped or not."""

    label: str  # As messages name it.
    path: Path
    member: str | None = None
    size: int = 0  # In bytes. A guess, for a gzipped file.
    encoding: str | None = None  # The user's word, for text that is not UTF-8.

    @property
    def name(self) -> str:
        """The file's own name, without `.gz`."""
        return PurePosixPath(self.label).name[: -3 if self._gzipped else None]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def head(self, size: int = 8192) -> bytes:
        with self._open() as stream:
            return stream.read(size)

    def read(self) -> bytes:
        # Archives and plain files were measured when gathered; only reading can measure a gzipped one.
        content = b"".join(self.blocks(1 << 22)) if self._gzipped else self.head(-1)
        if not content or content.isspace():
            raise InputError(f"{self.label}: the file is empty.")
        return content

    def blocks(self, size: int, start: int = 0) -> Iterator[bytes]:
        with self._open() as stream:
            stream.seek(start)
            while block := stream.read(size):
                start += len(block)
                _check_size(self.label, start)
                yield block

    @property
    def _gzipped(self) -> bool:
        return self.label.lower().endswith(".gz") and not self.label.lower().endswith(".tar.gz")

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        with (
            naming_damage(self.label),
            _open_member(self.path, self.member) if self.member else self.path.open("rb") as stream,
        ):
            yield igzip.open(stream) if self._gzipped else stream


def _open_member(path: Path, member: str) -> IO[bytes]:
    status = path.stat()
    return open_in_zip(_zip_archive(path, status.st_mtime_ns, status.st_size), member)


def open_in_zip(archive: zipfile.ZipFile, member: str) -> IO[bytes]:
    stream = archive.open(member)
    if archive.getinfo(member).compress_type == zipfile.ZIP_DEFLATED:
        # Three times as fast as zlib. zipfile has no public way to choose.
        vars(stream)["_decompressor"] = isal_zlib.decompressobj(-15)
    return stream


@lru_cache(maxsize=8)
def _zip_archive(path: Path, *version: int) -> zipfile.ZipFile:
    """Kept open: reading the index of thousands of files again for each of them would take minutes."""
    return zipfile.ZipFile(path)


@contextmanager
def gathered(
    paths: Iterable[str | Path], scratch: Path | None = None, encoding: str | None = None
) -> Iterator[list[Source]]:
    """Every file under the paths. What has to be unpacked lives in `scratch` until the block ends."""
    try:
        encoding = encoding and codecs.lookup(encoding).name
        b" ".decode(encoding or "utf-8", "ignore")  # Some codecs, such as zip, are not for text.
    except (LookupError, ValueError):
        text = "{option:encoding} '{name}' is not an encoding. Try cp1250, cp1251, cp1252 or cp1254."
        raise InputError(Notice("option", text, name=encoding)) from None
    with tempfile.TemporaryDirectory(dir=scratch, prefix="unpacked-") as folder:
        gatherer = _Gatherer(Path(folder))
        for path in map(Path, paths):
            with naming_damage(str(path)):
                gatherer.add_path(path.expanduser())
        if not gatherer.sources:
            raise InputError("There is nothing to read: the paths hold no files.")
        try:
            # The same file, reached by two paths, counts once.
            found = {(source.path, source.member): source for source in gatherer.sources}.values()
            yield [replace(source, encoding=encoding) for source in found] if encoding else list(found)
        finally:
            _zip_archive.cache_clear()


class _Gatherer:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.sources: list[Source] = []
        self.unpacked_bytes = 0

    def add_path(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        files = [path]
        if path.is_dir():
            files = sorted(f for f in path.rglob("*") if f.is_file() and not _hidden(f.relative_to(path)))
        elif not path.is_file():
            raise InputError(f"{path}: this is neither a file nor a folder. Save it to a file first.")
        for file in files:
            self._add(Source(file.as_posix(), file.resolve()), file.stat().st_size, depth=0)

    def _add(self, source: Source, size: int, depth: int) -> None:
        # macOS also writes an accent apart from its letter.
        source = replace(source, label=unicodedata.normalize("NFC", source.label))
        if not source.label.lower().endswith((".zip", *_TAR_ENDINGS)):
            _check_size(source.label, size)
            self.sources.append(replace(source, size=size * (_GZIP_RATIO if source._gzipped else 1)))
            if len(self.sources) > MAX_FILES:
                raise InputError(f"{source.label}: one import takes at most {MAX_FILES:,} files.")
            return
        if depth == MAX_ARCHIVE_NESTING:
            raise InputError(f"{source.label}: archives may be nested {MAX_ARCHIVE_NESTING} deep at most.")
        with naming_damage(source.label):
            path = source.path
            if source.member:
                with source._open() as stream:
                    path = self._unpack(stream)
            opened = self._zip_members if source.label.lower().endswith(".zip") else self._tar_members
            for member, member_size in opened(source.label, path):
                self._add(member, member_size, depth + 1)

    def _zip_members(self, label: str, path: Path) -> Iterator[tuple[Source, int]]:
        with zipfile.ZipFile(path) as archive:
            entries = [e for e in archive.infolist() if not e.is_dir() and not _hidden(Path(e.filename))]
            self._count(label, sum(entry.file_size for entry in entries))
            for entry in sorted(entries, key=lambda entry: entry.filename):
                name = entry.filename
                # macOS writes names in UTF-8 without saying so, and zipfile then reads them as code page 437.
                with suppress(UnicodeError):
                    name = name if entry.flag_bits & _NAME_IS_UTF8 else name.encode("cp437").decode()
                yield Source(f"{label}/{name}", path, entry.filename), entry.file_size

    def _tar_members(self, label: str, path: Path) -> Iterator[tuple[Source, int]]:
        # A tar file can only be read from the start, so its files are unpacked once, under names of ours.
        with tarfile.open(path) as archive:
            for entry in archive:
                if entry.isfile() and not _hidden(Path(entry.name)):
                    name = f"{label}/{entry.name.removeprefix('./')}"
                    _check_size(name, entry.size)
                    self._count(label, entry.size)
                    yield Source(name, self._unpack(cast(IO[bytes], archive.extractfile(entry)))), entry.size

    def _unpack(self, stream: IO[bytes]) -> Path:
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as copy:
            shutil.copyfileobj(stream, copy, 1 << 20)
        return Path(copy.name)

    def _count(self, label: str, size: int) -> None:
        self.unpacked_bytes += size
        if self.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(f"{label}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB.")


def _hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in path.parts)


def _check_size(label: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{label}: the file is over the limit of {MAX_FILE_BYTES >> 20:,} MB. Split it.")


@contextmanager
def naming_damage(label: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise WorkspaceError(f"Cannot unpack {label}: {error.strerror}. Nothing was changed.") from error
        raise InputError(f"{label}: the file cannot be read ({error}).") from error
