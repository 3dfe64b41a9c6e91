"""Every source's words and codes for positions, in ours."""

import re
from collections.abc import Iterable
from functools import lru_cache

from scoutline.domain.text import fold

# English codes, then German, Spanish, French, Italian and Portuguese ones.
_CODES = {
    "GK": "gk g gkp tw th por pt gb gr gol",
    "CB": "cb lcb rcb dc sw iv liv riv dfc zag",
    "LB": "lb lwb dl wbl lv li dfi cai dg ts le",
    "RB": "rb rwb dr wbr rv ld dfd cad dd td",
    "DM": "dm cdm ldm rdm dmf ldmf rdmf dmc dml dmr zdm mcd mdc cdc vol",
    "CM": "cm lcm rcm cmf lcmf rcmf mc zm cc",
    "AM": "am cam lam ram amf amc zom om mco mp moc coc mei",
    "LW": "lw lm lf lwf lamf aml ml fwl fl la ei mi ag mg pe",
    "RW": "rw rm rf rwf ramf amr mr fwr fr ra ed ad pd",
    "ST": "st cf ls rs ss stc lcf rcf lst rst fc ms hs sd bu pl",
    "FB": "fb wb av lat",
    "W": "w ext",
    "DF": "df d def abw dif",
    "MF": "mf m mid med mil cen",
    "FW": "fw f fwd att del ata",
}
_CODE = {code: position for position, codes in _CODES.items() for code in codes.split()}
_ALONE = {"p": "GK", "c": "MF", "a": "FW"}
# A phrase is a job, perhaps with a side or a depth.
_WORDS = {
    "GK": "goalkeeper keeper goalie portero arquero guardameta torwart torhuter gardien portiere goleiro "
    "guardaredes doelman bramkarz",
    "CB": "centreback centerback centrehalf stopper sweeper libero innenverteidiger zagueiro zaguero",
    "DM": "pivote pivot volante trinco mediano regista sechser sentinelle",
    "CM": "mediocentro mezzala interior achter relayeur",
    "AM": "mediapunta enganche trequartista playmaker meneur spielmacher zehner meia",
    "ST": "striker mittelsturmer centravanti punta spitze spits buteur avantcentre centroavante ariete "
    "pontadelanca",
    "FB": "fullback wingback lateral carrilero terzino piston aussenverteidiger",
    "W": "winger wing wide extremo ailier ala esterno ponta flugel flugelspieler flugelsturmer aussen",
    "DF": "defender defence defense back defensa defensor defesa abwehr verteidiger defenseur arriere "
    "difensore difesa verdediger obronca",
    "MF": "midfielder midfield centrocampista mediocampista medio mittelfeld mittelfeldspieler milieu "
    "centrocampo meio meiocampista middenvelder pomocnik",
    "FW": "forward attacker attack delantero sturm sturmer angriff attaquant attaque attaccante attacco "
    "atacante avancado aanvaller napastnik",
    "left": "left izquierdo izquierda linker linkes links gauche sinistro sinistra esquerdo esquerda",
    "right": "right derecho derecha rechter rechtes rechts droit droite destro destra direito direita",
    "centre": "centre center central centro centrale zentrales zentraler axial second segundo",
    "deep": "defensive holding defensivo defensives defensiver defensif difensivo contencion",
    "high": "attacking offensive ofensivo offensives offensiver offensif offensivo",
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_ONE_WORD = re.compile(r"\b(full back|wing back|centre half|guarda redes|avant centre|ponta de lanca)")
_TWO_WORDS = re.compile(r"\b(links|rechts|left|right)(?=[a-z]{4})")
_WITH_SIDES = re.compile(r"([A-Za-z/]+) ?\(([LCR]+)\)")
_SPANISH_CODES = re.compile(r"\b(DFC|MCO|MCD|EI|LI)\b")


@lru_cache(maxsize=8192)
def read_positions(text: str) -> str | None:
    """`RCB3, RB`, `D/WB (RL)` or `Lateral izquierdo` as our positions, in order, joined by commas."""
    if fold(text) in _ALONE:
        return _ALONE[fold(text)]
    text = _WITH_SIDES.sub(
        lambda found: ",".join(job + side for job in found[1].split("/") for side in found[2]),
        re.sub(r"<[^>]*>", " ", text),
    )
    parts = re.split(r"[,;/|]", text)
    return ",".join(dict.fromkeys(found for part in parts for found in _one_part(part))) or None


@lru_cache(maxsize=8192)
def _one_part(text: str) -> list[str]:
    return _phrase(fold(text)) or _codes(fold(text))


def in_one_language(cells: Iterable[str]) -> dict[str, str]:
    """The codes that mean something else in this column: to a Spaniard, `DC` is a centre-forward."""
    return {r"\bDC\b": "ST", r"\bMD\b": "RM"} if _SPANISH_CODES.search(" ".join(cells)) else {}


def names_sides(text: str) -> bool:
    """As `D (RL)` does. Such lists run from the back of the pitch to the front."""
    return bool(_WITH_SIDES.search(text))


def _codes(text: str) -> list[str]:
    words = re.sub(r"\b(gk|df|mf|fw)(gk|df|mf|fw)\b", r"\1 \2", text).split()
    return [_CODE[code] for word in words if (code := word.rstrip("0123456789")) in _CODE]


def _phrase(text: str) -> list[str]:
    words = _TWO_WORDS.sub(r"\1 ", _ONE_WORD.sub(lambda found: found[0].replace(" ", ""), text)).split()
    said = [
        meaning for word in words if (meaning := _MEANING.get(word) or _MEANING.get(word.removesuffix("s")))
    ]
    side = "L" if "left" in said else "R" if "right" in said else ""
    is_central, is_midfield = "centre" in said, {"MF", "CM", "DM"} & set(said)
    winger = f"{side}W"
    fits = (
        ("GK" in said, "GK"),
        ("FB" in said and not is_midfield, f"{side or 'F'}B"),
        ("W" in said or "FB" in said, winger),
        ("CB" in said, "CB"),
        (is_midfield and "deep" in said, "DM"),
        ("AM" in said or (is_midfield and "high" in said), winger if side and not is_central else "AM"),
        ("ST" in said, "ST"),
        ("CM" in said or (is_midfield and is_central), "CM"),
        ("DM" in said, "DM"),
        (is_central and "FW" in said, "ST"),
        (is_central and ("DF" in said or len(words) == 1), "CB"),
        (side and (is_midfield or "FW" in said), winger),
        (side and "DF" in said, f"{side}B"),
    )
    lines = [meaning for meaning in said if meaning in ("DF", "MF", "FW")]
    return next(([position] for test, position in fits if test), lines)
