"""Questions and actions as the library's methods, with their options as keyword arguments."""

from collections.abc import Callable, Mapping
from typing import Any

from scoutline.scouting.options import UnknownOptionError


class Method:
    """A declaration, a family of them such as `xg`, or both. An entry that is no class gives a value."""

    def __init__(self, entries: Mapping[str, Any], run: Callable[[Any], Any], name: str = "") -> None:
        self._entries, self._run, self._name = entries, run, name
        if declaration := entries.get(name):
            options = (f"    {option.name}: {option.help}" for option in declaration.declared.values())
            self.__doc__ = "\n".join([declaration.__doc__ or "", "", *options])

    def __call__(self, /, *values: Any, **options: Any) -> Any:
        if not (declaration := self._entries.get(self._name)):
            raise TypeError(f"Choose one of {', '.join(dir(self))}: `{self._name}` is their family.")
        places = [name for name, option in declaration.declared.items() if option.is_argument]
        places += declaration.by_place
        if len(values) > len(places) == 1 and declaration.declared[places[0]].repeats:
            values = (values,)
        if len(values) > len(places) or options.keys() & places[: len(values)]:
            raise UnknownOptionError(f"{self._name} takes by place only: {', '.join(places) or 'nothing'}.")
        return self._run(declaration(**dict(zip(places, values, strict=False)), **options))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in dir(self):
            raise AttributeError(f"There is no method named {name!r}.")
        path = f"{self._name}.{name}".lstrip(".")
        entry = self._entries.get(path)
        return entry() if entry and not isinstance(entry, type) else Method(self._entries, self._run, path)

    def __dir__(self) -> list[str]:
        start = f"{self._name}.".lstrip(".")
        return sorted({p.removeprefix(start).partition(".")[0] for p in self._entries if p.startswith(start)})
