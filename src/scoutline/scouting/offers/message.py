"""The names in an agent's message, each with what is said of him."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from scoutline.domain import positions
from scoutline.domain.currency import SIGN
from scoutline.domain.nations import is_nation
from scoutline.domain.text import fold, one_line
from scoutline.people.names import PARTICLES
from scoutline.readers.tables.positions import read_positions

_SIGN = SIGN.pattern.removeprefix("(?i)")
_NUMBER = r"\d+(?:[.,]\d+)*"
_SIZE = r"(?:m|mn|mio|mln|mill(?:ions?|ones)?|mil|k)\b"
_MONEY = (
    rf"(?:{_SIGN}) ?{_NUMBER}(?: ?(?:{_SIZE})? ?[-–] ?{_NUMBER}(?= ?{_SIZE}))?(?: ?{_SIZE})?"
    rf"|(?:{_NUMBER} ?[-–] ?(?=\d))??{_NUMBER} ?{_SIZE}(?: ?(?:{_SIGN}))?"
    rf"|{_NUMBER} ?(?:{_SIGN})|\d{{1,3}}(?:[.,]000)+\b|\d+0000\b"
)
_A_YEAR = {"w": 52, "m": 12, "y": 1, "s": 1, "a": 1}  # By the first letter of a wage's period.
_PERIOD = (
    r" ?(?:net |gross )?(?:p[./]?[wma]\b|(?:/|per |an? ) ?(?:w|wk|week|month|year|season|annum)\b"
    r"|(?:week|month|year)ly\b)"
)
_PAY = rf"(?:{_MONEY}|\d{{1,3}}[.,]\d{{3}}\b|\d{{3,}}\b)"
_TO_BUY = r"(?:(?:option|obligation) (?:to|of) (?:buy|purchase)|(?:buy|purchase) (?:option|obligation)|otb)\b"
_ROLES = (
    r"(?:(?:left|right|cent(?:re|er|ral)|full|wing|defensive|attacking|holding)[- ]?)*"
    r"(?:back|winger|midfielder|defender|forward|striker|(?:goal)?keeper|footed)s?\b"
)
_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "link": r"https?://\S+|www\.\S+|\S+@\S+\.\S+",
            "next": r";|(?<!\S)\d{1,2}\)(?= *[^\W\d])|&|\b(?:and|or|plus)\b",
            "wage": rf"(?:(?:wages?|salary)\W*(?:of |is )?)?{_PAY}{_PERIOD}"
            rf"|(?:wages?|salary)\W*(?:of |is )?(?:{_MONEY})|(?:{_MONEY}) (?:in )?(?:wages?|salary)",
            "extra": rf"(?:bonus(?:es)?|commission|market value|buy[- ]?back)\W*(?:of |is )?(?:{_MONEY})"
            rf"|(?:{_MONEY}) (?:(?:in )?(?:add[- ]?ons|bonus(?:es)?)|{_TO_BUY}(?!\W*(?:at |for |of )?\W*\d)"
            r"|(?:option|obligation)\b(?! (?:to|of))|to buy\b)"
            rf"|(?:1[.,][6-9]\d|2[.,]0\d) ?m\b(?! ?(?:{_SIGN}))",
            "loan_fee": rf"(?:{_MONEY}) loan fee\b(?!\W*\d)",
            "money": rf"{_MONEY}|\bfree(?: agent| transfer)?\b",
            "loan": r"\bloan\b",
            "to_buy": rf"\b{_TO_BUY}",
            "purchase": r"\b(?:option|obligation|buy|purchase|permanent(?:ly)?|sale)\b",
            "age": r"(?:1[5-9]|[23]\d)(?: ?(?:yo|y/o|y\.o\.?|yrs?|years?)\b(?: old)?|(?= *(?:[,)|;(–-]|$)))",
            "number": r"\d[\w.,/%]*(?<![.,])",
            "role": rf"\b{_ROLES}",
            "month": rf"\b(?:in|from|until|till|since|of) (?:{_MONTHS})\b",
            "word": r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’.-](?=[^\W\d_]))*(?:(?<=\b\w)\.|(?<=\bjr)\.)?",
            "comma": r"[,.!?]",
            "mark": r"[-–—(\[|/:@\t]",
            "end": r"[)\]]",
        }.items()
    ),
    re.IGNORECASE,
)
# A chat's time and sender, then a bullet or a number.
_LEAD = re.compile(
    r"^(?:\[?\d+[/.:]\d+[/.:,][\d/.:, ]*(?:[AP]M)?(?:\]| -) [^:]*:)?"
    r"\W*(?:\d{1,3}(?:[.):\ufe0f\u20e3]+|\s+-|\s)\W*(?=[^\W\d]))?"
)
_GREETING = re.compile(
    r"(?i)(hi|hello|hey|dear|hola|ciao|(good )?(morning|afternoon|evening))\b[^,.!:]{0,25}([,.!:]|$)"
)
_FAREWELL = re.compile(
    r"(?i)(((best|kind|warm) )?(regards|wishes)|(all the )?best|(many )?thanks|thank you"
    r"|cheers|sincerely|saludos)( *[,.!].{0,30})?$"
)
# Such as "Call me, Marco", at the end of any line.
_SIGN_OFF = re.compile(
    r"\b(?i:(?:call|ring|text|phone|contact|back to) (?:me|us)|let (?:me|us) know|(?:speak|talk) soon"
    r"|regards|thanks|cheers)(?: [a-z']+){0,5}(?:[,.! –-]+[^\W\d_]+(?: [^\W\d_]+)?)?[.!]*$"
)
_HEADER = re.compile(r"(?i)(from|to|cc|subject|sent|date):")
_FACTS = (
    "club|team|age|position|nationality|price|asking|fee|value|wages?|salary|contract|foot|height|video|link"
)
_LABEL = re.compile(rf"(?i)(current |market |transfer )?({_FACTS}|loan|{_TO_BUY})( \w+)? *[:=]")
_JOINING = ("at", "from", "of", "ex")
_COMMON = (
    "i im ive we you he hes they it its my our your his him their them a an the this that these those "
    "here there is are am was be have has got would could should also but if so as on in to with for "
    "about around only offer offers interested age aged "
    "just all both some any not no yes let me us know please call hope what which who when following below "
    "player players name names list client clients club team window summer january option options "
    "offering available asking price fee value contract until expires ends wants want looking "
    "born open move transfer agent new few very top release clause approx negotiable tbc ok ps fyi"
)
_NOT_A_NAME = {*_COMMON.split(), *_JOINING, *_FACTS.replace("s?", "").split("|"), "current", "market"}
_OTHER_POSITIONS = ("CF", "CDM", "CAM", "LWB", "RWB", "LM", "RM")
_MOST_WORDS = 6


@dataclass
class Offer:
    name: str
    asked: str = ""  # The words that are about him.
    team: str | None = None
    age: int | None = None
    position: str | None = None
    price: str | None = None
    wage: str | None = None
    wages_a_year: int | None = None  # 52 for a weekly wage. None if the agent does not say.
    is_loan: bool = False
    is_about_buying: bool = False  # The next amount is the price of buying him later, and no fee now.
    lines: str = ""  # All that the agent wrote on his lines.
    is_doubtful: bool = False  # It may be no name at all, so it counts only if a player fits it.

    def add(self, kind: str, text: str) -> None:
        """What is said first counts."""
        if kind == "money" and self.is_about_buying:
            self.is_about_buying = False
        elif kind == "money":
            self.price = self.price or text
        elif kind == "to_buy" or (self.is_loan and (kind == "purchase" or text.lower() == "or")):
            self.is_about_buying = True
        elif kind == "loan_fee" and not self.price:
            self.price, self.is_loan = text[: -len(" loan fee")], True
        elif kind == "wage" and not self.wage:
            self.wage = next(re.finditer(_PAY, text, re.IGNORECASE))[0]
            if period := re.search(rf"{_PERIOD}$", text, re.IGNORECASE):
                unit = re.sub(r"^ ?(net |gross )?(per |an? |p[./]?|/)? ?", "", period[0].lower())
                self.wages_a_year = _A_YEAR[unit[0]]
        elif kind == "age":
            self.age = self.age or int(text[:2])
        elif kind == "position":
            self.position = self.position or positions.parse_position(text)
        elif kind == "role" and (named := read_positions(text)):
            self.position = self.position or named.partition(",")[0]
        elif kind == "loan":
            self.is_loan, self.is_about_buying = self.is_loan or not self.price, False


def read_message(
    text: str, is_club: Callable[[str], bool], clubs: Container[str] = ()
) -> tuple[list[Offer], list[str]]:
    """The offers, and the lines in which no name was found. `clubs` are whole names, folded."""
    offers, unread, has_ended = list[Offer](), [], False
    for whole in filter(str.strip, text.splitlines()):
        line = whole[len(lead := _LEAD.match(whole)[0]) :].strip()  # type: ignore[index]
        greeting = _GREETING.match(line)
        # A signature follows a farewell. A numbered line never is one.
        has_ended = (has_ended and not lead.strip()) or bool(offers and _FAREWELL.match(line))
        is_skipped = (has_ended and not re.search(_MONEY, line, re.IGNORECASE)) or _HEADER.match(line)
        line = line[greeting.end() :].strip() if greeting else line
        if sign_off := _SIGN_OFF.search(line):
            line = line[: sign_off.start()]
        found = [] if is_skipped else _in_line(line, is_club, clubs, offers)
        has_ended |= bool(sign_off and offers and found == [])
        for offer in offers[-1:] if found is None else found:
            offer.lines = f"{offer.lines} {one_line(whole[len(lead) :])}".strip()
        offers += found or []
        unread += [one_line(whole)] * (found == [])
    return offers, unread


def _in_line(
    line: str, is_club: Callable[[str], bool], clubs: Container[str], earlier: list[Offer]
) -> list[Offer] | None:
    """None for a line that only goes on about the man before, such as `Asking price: 5m`."""
    found, starts, last, is_prose = list[Offer](), [], "next", False
    before = earlier[-1] if earlier and _LABEL.match(line) else None
    for kind, text, start in _tokens(line, clubs):
        him = found[-1] if found else before
        if kind != "name":
            if him:
                him.add(kind, text)
        elif him and last != "next" and not him.team and is_club(text):
            him.team = text
        elif is_nation(text) and (him or is_prose) and last != "next":
            pass
        elif him and last in ("mark", "joining"):
            him.team = him.team or text
        elif not (
            is_prose and (last == "joining" or (him and last not in ("next", "comma"))) and is_club(text)
        ):
            found.append(Offer(text, is_doubtful=is_prose))
            starts.append(start)
        is_prose, last = is_prose or kind not in ("name", "comma", "next"), kind
    for offer, start, end in zip(found, starts, [*starts[1:], None], strict=False):
        offer.asked = re.sub(r"(\W+(and|or|plus|\d{1,2}\)))?[\s,;&]*$", "", one_line(line[start:end]))
        offer.is_doubtful &= not offer.price
    return None if before and not found else found


def _tokens(line: str, clubs: Container[str]) -> Iterator[tuple[str, str, int]]:
    """Each with its kind and where it starts. Words that may be one name or one club come together."""
    run: list[re.Match[str]] = []
    is_plain = line in (line.lower(), line.upper())
    tokens = list(_TOKEN.finditer(line))
    in_clubs = _parts_of_clubs(tokens, clubs)
    for number, token in enumerate([*tokens, None]):
        kind, text = (token.lastgroup or "", token[0]) if token else ("", "")
        if number in in_clubs:
            kind = "word"
        elif kind == "word" and text in (*positions.NAMES, *_OTHER_POSITIONS) and len(text) > 1:
            kind = "position"
        elif kind == "word" and fold(text) in _NOT_A_NAME and not text.endswith("."):
            # "In" begins a sentence, but it ends the name "Lee Kang In".
            ends_a_name = run and text.istitle() and not is_plain and len(text) > 1
            kind = kind if ends_a_name else "joining" if fold(text) in _JOINING else "other"
        if token and kind == "word":
            run.append(token)
            continue
        # A line may start with a name in small letters, as in "vinicius jr (Real Madrid)".
        is_whole = run and (
            is_plain or (run[0].start() == 0 and len(run) <= 3 and kind not in ("other", "purchase"))
        )
        for words in [run] if is_whole else _capitalised(run):
            if 0 < len(words) <= _MOST_WORDS:
                yield "name", line[words[0].start() : words[-1].end()], words[0].start()
            else:
                yield "other", "", 0
        if token:
            yield kind, text, token.start()
        run = []


def _parts_of_clubs(tokens: list[re.Match[str]], clubs: Container[str]) -> set[int]:
    """RB Leipzig has no right-back in it, St. Louis no full stop, and Hannover 96 no number."""
    parts: set[int] = set()
    for first, token in enumerate(tokens):
        for last in range(first + 1, min(first + _MOST_WORDS, len(tokens))):
            text = token.string[token.start() : tokens[last].end()]
            if re.fullmatch(r"\w[\w .&'’/-]*\w", text) and fold(text) in clubs:
                parts.update(range(first, last + 1))
    return parts


def _capitalised(run: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """The stretches of a sentence that are written as names. An empty one stands for other words."""
    words: list[re.Match[str]] = []
    for word in run:
        if not word[0].islower() or fold(word[0]) in (*PARTICLES, "jr", "junior"):
            words.append(word)
            continue
        yield from [words] * any(not each[0].islower() for each in words)
        yield (words := []).copy()
    yield from [words] * any(not each[0].islower() for each in words)
