"""The digest as a file to mail. Its styles stand in its tags, since mail programs drop all others."""

import re
from collections.abc import Sequence
from email.message import EmailMessage
from pathlib import Path

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import plural
from scoutline.scouting.digest.lines import KINDS, SCREEN, Line
from scoutline.store import files


def check(paths: Sequence[Path], site: str | None) -> None:
    for path in (path for path in paths if path.suffix.lower() not in (".html", ".eml")):
        raise InputError(f"{path}: a digest is written as .html or .eml.")
    if site and not re.fullmatch(r"(?i)https?://\S+", site):
        raise InputError(Notice("option", "{option:site} starts with https:// or http://."))


def save(path: Path, title: str, lines: list[Line], notes: list[str], site: str | None) -> None:
    from jinja2 import Template

    template = Template(Path(__file__).with_name("mail.html").read_text("utf-8"), autoescape=True)
    site = (site or "").rstrip("/")
    page = template.render(title=title, lines=lines, notes=notes, site=site, labels=KINDS, screen=SCREEN)
    content = page.encode()
    if path.suffix.lower() == ".eml":
        message = EmailMessage()
        message["Subject"] = f"Scoutline: {plural(len(lines), 'change') if lines else 'nothing new'}"
        plain = [
            f"{line.who['player']} ({line.who['team'] or 'no club'}): {line.news}"
            + f" {site}{line.link}" * bool(site)
            for line in lines
        ]
        message.set_content("\n\n".join([title, *(plain or ["There is nothing new."]), *notes]))
        message.add_alternative(page, subtype="html")
        content = message.as_bytes()
    files.write_atomically(path.expanduser(), content)
