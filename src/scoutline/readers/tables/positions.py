"""Every source's words for positions, in ours."""

import re
from functools import lru_cache

from scoutline.domain.text import fold

_WORDS = {
    "GK": "gk, g, gkp, goalkeeper, keeper, goalie, portero, por, torwart, tw, gardien, portiere, goleiro",
    "CB": "cb, lcb, rcb, dc, sw, centre back, center back, central defender, innenverteidiger",
    "LB": "lb, lwb, dl, wbl, left back, left wing back",
    "RB": "rb, rwb, dr, wbr, right back, right wing back",
    "DM": "dm, cdm, ldm, rdm, dmf, ldmf, rdmf, dmc, defensive midfield, defensive midfielder",
    "CM": "cm, lcm, rcm, cmf, lcmf, rcmf, mc, central midfield, central midfielder, center midfield",
    "AM": "am, cam, lam, ram, amf, amc, attacking midfield, attacking midfielder",
    "LW": "lw, lm, lf, lwf, lamf, aml, ml, fwl, left winger, left wing, left midfield, left midfielder",
    "RW": "rw, rm, rf, rwf, ramf, amr, mr, fwr, right winger, right wing, right midfield, right midfielder",
    "ST": "st, cf, ls, rs, ss, stc, striker, centre forward, center forward, second striker",
    "FB": "fb, wb, full back, wing back",
    "W": "winger",
    "DF": "df, d, def, defender, defence, defense, defensa, abwehr, defenseur, difensore",
    "MF": "mf, m, mid, midfield, midfielder, centrocampista, medio, mittelfeld, milieu",
    "FW": "fw, f, fwd, att, forward, attacker, attack, delantero, sturm, attaquant, attaccante",
}
_POSITION = {word: position for position, words in _WORDS.items() for word in words.split(", ")}
_ANY = re.compile(rf"\b({'|'.join(sorted(_POSITION, key=len, reverse=True))})\d?\b")


@lru_cache(maxsize=8192)
def read_positions(text: str) -> str | None:
    """`FW,MF`, `MFFW`, `RCB3, RB`, `D (RL)` or `Centre-Back` as our positions, in order, joined by commas."""
    text = re.sub(r"<[^>]*>", " ", text)
    text = re.sub(r"(\w+) ?\(([LCR]+)\)", lambda found: " ".join(found[1] + side for side in found[2]), text)
    words = re.sub(r"\b(gk|df|mf|fw)(gk|df|mf|fw)\b", r"\1 \2", fold(text))
    return ",".join(dict.fromkeys(_POSITION[word] for word in _ANY.findall(words))) or None
