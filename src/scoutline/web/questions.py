"""A question's options as pages and the API take them, and as the API's schema describes them."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Depends, Query, Request

from scoutline.domain.errors import InputError
from scoutline.scouting.options import REQUIRED, Numbers, Option, Options, Pairs, Paths, unknown_option

Asked = TypeVar("Asked", bound=Options)
Several = Annotated[list[str], Query(default_factory=list)]
_JSON_TYPES = {int: "integer", float: "number", bool: "boolean", Pairs: "object"}


def offered(declaration: type[Options], *, changing: bool = False) -> list[Option]:
    """A visitor never names a file of the server's, and changes something only with a POST."""
    options = (option for option in declaration.declared.values() if option.type not in (Path, Paths))
    return [option for option in options if changing or not option.changes]


def read(
    declaration: type[Asked],
    sent: Iterable[tuple[str, Any]],
    *,
    changing: bool = False,
    keep_blanks: bool = False,
    **usual: Any,
) -> Asked:
    """An option goes by its name or its flag. One that repeats adds up. A kept blank clears a field."""
    options = offered(declaration, changing=changing)
    known = {name: option for option in options for name in (option.name, option.flag) if name}
    given: dict[str, Any] = {}
    for name, value in sent:
        if not (option := known.get(name)):
            raise unknown_option(name, [option.flag or option.name for option in options])
        if value not in ("", None):
            adds_up = option.repeats and isinstance(value, str)
            given[option.name] = [*given.get(option.name, []), value] if adds_up else value
        elif keep_blanks:
            given.setdefault(option.name, "")
    asked = declaration(**usual | given)
    for option in (option for option in options if option.name in given):
        value = getattr(asked, option.name)
        if option.most_on_web and value and (len(value) if option.repeats else value) > option.most_on_web:
            raise option.refusal("can be {most:,} at most", most=option.most_on_web)
    return asked


def asking(declaration: type[Options], **usual: Any) -> Any:
    """For a route's parameter: `asked: Annotated[Replace, asking(Replace)]`."""

    async def from_address(request: Request) -> Options:
        return read(declaration, request.query_params.multi_items(), **usual)

    return Depends(from_address)


async def json_body(request: Request) -> Mapping[str, Any]:
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise InputError("Send the body as JSON, with the header 'Content-Type: application/json'.")
    try:
        return msgspec.json.decode(await request.body(), type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise InputError(f"The body must be one JSON object of options: {error}.") from None


Body = Annotated[Mapping[str, Any], Depends(json_body)]


def address_of(asked: Options) -> dict[str, Any]:
    """The query that `read` turns back into these options."""
    query = {}
    for name, value in asked.given().items():
        option = asked.declared[name]
        if option.type == Numbers:
            value = [f"{key}:{number:g}" for key, number in value.items()]
        elif isinstance(value, tuple):
            value = list(value) if option.repeats else "x".join(map(str, value))
        query[option.flag or name] = value
    return query


def query_schema(declaration: type[Options], without: Collection[str] = ()) -> dict[str, Any]:
    parameters = [
        {
            "name": option.flag or option.name,
            "in": "query",
            "required": option.default is REQUIRED,
            "description": option.help,
            "schema": _schema(option),
        }
        for option in offered(declaration)
        if option.name not in without
    ]
    return {"parameters": parameters}


def body_schema(declaration: type[Options], without: Collection[str] = ()) -> dict[str, Any]:
    options = [option for option in offered(declaration, changing=True) if option.name not in without]
    schema = {
        "type": "object",
        "properties": {option.name: _schema(option) | {"description": option.help} for option in options},
        "required": [option.name for option in options if option.default is REQUIRED],
        "additionalProperties": False,
    }
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _schema(option: Option) -> dict[str, Any]:
    one: dict[str, Any] = {"type": _JSON_TYPES.get(option.type, "string")}
    if option.choices:
        one["enum"] = list(option.choices)
    if option.repeats and option.type != Pairs:
        return {"type": "array", "items": one}
    usual = None if option.default is REQUIRED else option.default
    limits = {"minimum": option.least, "maximum": option.most_on_web or option.most, "default": usual}
    return one | {name: value for name, value in limits.items() if value is not None}
