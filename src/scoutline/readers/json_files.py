"""JSON files decoded straight into declared types."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import msgspec

from scoutline.domain.errors import InputError
from scoutline.readers.sources import Source

T = TypeVar("T")
# Small enough to stay in the processor's cache, with the objects that it decodes to.
PIECE_BYTES = 512 * 1024
_LONGEST_ENTRY_BYTES = 8192
_BETWEEN_OBJECTS = re.compile(rb"\}\s*,\s*(?=\{)")


def decode(source: Source, shape: type[T], what: str) -> T:
    return _decoded(source.label, content_of(source), shape, what)


def content_of(source: Source) -> bytes:
    """The file in UTF-8. JSON may also be UTF-16 or UTF-32, which is what PowerShell writes."""
    content = source.read()
    if (encoding := json.detect_encoding(content)) == "utf-8":
        return content
    try:
        return content.decode(encoding).encode()
    except UnicodeError as error:
        raise InputError(f"{source.label}: the file is cut off, or is not JSON ({error}).") from error


def decode_in_pieces(
    source: Source, shape: type[list[T]], what: str, key: str, start: int = 0, stop: int | None = None
) -> Iterator[list[T]]:
    """
    A long list of small objects that each have `key`, without holding it all in memory. With `start` and
    `stop`, only the stretch between those bytes: stretches that meet give every object exactly once.
    """
    if not json.detect_encoding(source.head(4)).startswith("utf-8"):
        yield [] if start else decode(source, shape, what)
        return
    held: list[bytes | memoryview] = []
    position, begun, label = start, not start, source.label
    for block in source.blocks(PIECE_BYTES, start):
        # A block is cut at its first new object, so whoever starts reading there makes the same cut.
        if position and (cut := _first_cut(block, key)):
            if begun:
                yield _decoded(
                    label, b"".join([*held, memoryview(block)[: cut.start() + 1], b"]"]), shape, what
                )
            if stop is not None and position >= stop:
                return
            held, begun = [b"[", memoryview(block)[cut.end() :]], True
            label = f"{source.label}, counting from byte {position + cut.end():,}"
        else:
            held.append(block.removeprefix(b"" if position else codecs.BOM_UTF8))
        position += len(block)
    if begun:
        yield _decoded(label, b"".join(held), shape, what)


def _first_cut(block: bytes, key: str) -> re.Match[bytes] | None:
    for gap in _BETWEEN_OBJECTS.finditer(block, 0, _LONGEST_ENTRY_BYTES):
        with suppress(ValueError, RecursionError):
            following = block[gap.end() : gap.end() + _LONGEST_ENTRY_BYTES].decode(errors="replace")
            if key in json.JSONDecoder().raw_decode(following)[0]:
                return gap
    return None


def _decoded(label: str, content: bytes, shape: type[T], what: str) -> T:
    try:
        # Not strict, as providers write some numbers in quotes.
        return msgspec.json.decode(content, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{label}: this is not {what}: {error}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{label}: the file is cut off, or is not UTF-8 JSON ({error}).") from error
    except RecursionError as error:
        raise InputError(f"{label}: the JSON is nested too deeply.") from error


def text_at_start(source: Source) -> str:
    head = source.head()
    return head.decode(json.detect_encoding(head), "replace").lstrip()


def layout_of(source: Source, layouts: dict[str, tuple[str, ...]]) -> str | None:
    """The first layout that fits. A layout is the opening bracket, then keys that appear near the start."""
    if source.suffix != ".json":
        return None
    head = text_at_start(source)
    for name, (bracket, *keys) in layouts.items():
        if head.startswith(bracket) and all(f'"{key}"' in head for key in keys):
            return name
    return None


def sorted_by_layout(sources: list[Source], layouts: dict[str, tuple[str, ...]]) -> dict[str, list[Source]]:
    found = [(layout_of(source, layouts), source) for source in sources]
    return {name: [source for layout, source in found if layout == name] for name in layouts}
