"""JSON files decoded straight into declared types."""

import codecs
from typing import TypeVar

import msgspec

from scoutline.domain.errors import InputError
from scoutline.readers.sources import Source

T = TypeVar("T")


def decode(source: Source, shape: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(source.read().removeprefix(codecs.BOM_UTF8), type=shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{source.label}: this is not {what}: {error}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{source.label}: the file is cut off, or is not UTF-8 JSON ({error}).") from error
    except RecursionError as error:
        raise InputError(f"{source.label}: the JSON is nested too deeply.") from error


def layout_of(source: Source, layouts: dict[str, tuple[str, ...]]) -> str | None:
    """The first layout whose keys all appear at the start of a JSON list."""
    if source.suffix != ".json":
        return None
    head = source.head().removeprefix(codecs.BOM_UTF8).lstrip().decode(errors="replace")
    if not head.startswith("["):
        return None
    return next((name for name, keys in layouts.items() if all(f'"{key}"' in head for key in keys)), None)


def sorted_by_layout(sources: list[Source], layouts: dict[str, tuple[str, ...]]) -> dict[str, list[Source]]:
    found = [(layout_of(source, layouts), source) for source in sources]
    return {name: [source for layout, source in found if layout == name] for name in layouts}
