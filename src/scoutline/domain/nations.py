"""Football nations. Every source spells them its own way, so they are compared by FIFA's three letters."""

from collections.abc import Iterable
from functools import lru_cache

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold

_NATIONS = """
AFG Afghanistan; ALB Albania; ALG Algeria; AND Andorra; ANG Angola; ATG Antigua Barbuda; ARG Argentina;
ARM Armenia; ARU Aruba; AUS Australia; AUT Austria; AZE Azerbaijan; BHR Bahrain; BAN Bangladesh;
BRB Barbados; BLR Belarus; BEL Belgium; BLZ Belize; BEN Benin; BER Bermuda; BOL Bolivia; BOE Bonaire;
BIH Bosnia Herzegovina, Bosnia; BOT Botswana; BRA Brazil; BRU Brunei Darussalam, Brunei; BUL Bulgaria;
BFA Burkina Faso; BDI Burundi; CAM Cambodia; CMR Cameroon; CAN Canada;
CPV Cape Verde, Cabo Verde, Cape Verde Islands; CTA Central African Republic; CHA Chad; CHI Chile;
CHN China, China PR; TPE Chinese Taipei, Taiwan; COL Colombia; COM Comoros; CGO Congo, Congo Brazzaville;
COD DR Congo, Congo DR, Congo Kinshasa, Democratic Republic Congo, Zaire; CRC Costa Rica;
CIV Cote d'Ivoire, Ivory Coast; CRO Croatia; CUB Cuba; CUW Curacao; CYP Cyprus; CZE Czech Republic, Czechia;
DEN Denmark; DJI Djibouti; DOM Dominican Republic; ECU Ecuador; EGY Egypt; SLV El Salvador; ENG England;
EQG Equatorial Guinea; ERI Eritrea; EST Estonia; ETH Ethiopia; FRO Faroe Islands; FIJ Fiji; FIN Finland;
FRA France; GUF French Guiana; GAB Gabon; GAM Gambia; GEO Georgia; GER Germany; GHA Ghana; GIB Gibraltar;
GRE Greece; GRN Grenada; GLP Guadeloupe; GUM Guam; GUA Guatemala; GUI Guinea; GNB Guinea Bissau; GUY Guyana;
HAI Haiti; HON Honduras; HKG Hong Kong; HUN Hungary; ISL Iceland; IND India; IDN Indonesia;
IRN Iran, IR Iran, Iran Islamic Republic; IRQ Iraq;
IRL Ireland, Republic Ireland, Rep Ireland, Ireland Republic; ISR Israel; ITA Italy; JAM Jamaica; JPN Japan;
JOR Jordan; KAZ Kazakhstan; KEN Kenya; PRK North Korea, Korea North, Korea DPR;
KOR South Korea, Korea South, Korea Republic, Korea Rep; KVX Kosovo, KOS; KUW Kuwait; KGZ Kyrgyzstan;
LAO Laos; LVA Latvia; LBN Lebanon; LBR Liberia; LBY Libya; LIE Liechtenstein; LTU Lithuania; LUX Luxembourg;
MAC Macao, Macau; MAD Madagascar; MWI Malawi; MAS Malaysia; MLI Mali; MLT Malta; MTQ Martinique;
MTN Mauritania; MRI Mauritius; MEX Mexico; MDA Moldova; MON Monaco; MNE Montenegro; MSR Montserrat;
MAR Morocco; MOZ Mozambique; MYA Myanmar; NAM Namibia; NEP Nepal; NED Netherlands, Holland;
NCL New Caledonia, Neukaledonien; NZL New Zealand; NCA Nicaragua; NIG Niger; NGA Nigeria;
MKD North Macedonia, N Macedonia, Macedonia, Macedonia FYR, FYR Macedonia, Macedonia Republic;
NIR Northern Ireland; NOR Norway; OMA Oman; PAK Pakistan; PLE Palestine; PAN Panama; PNG Papua New Guinea;
PAR Paraguay; PER Peru; PHI Philippines; POL Poland; POR Portugal; PUR Puerto Rico; QAT Qatar; REU Reunion;
ROU Romania; RUS Russia; RWA Rwanda; SKN St Kitts Nevis; LCA St Lucia; SMN St Martin; SMR San Marino;
STP Sao Tome Principe, Sao Tome e Principe; KSA Saudi Arabia; SCO Scotland; SEN Senegal; SRB Serbia;
SEY Seychelles; SLE Sierra Leone; SGP Singapore; SMA Sint Maarten; SVK Slovakia; SVN Slovenia; SOM Somalia;
RSA South Africa; SSD South Sudan, Southern Sudan; ESP Spain; SRI Sri Lanka; SDN Sudan; SUR Suriname;
SWE Sweden; SUI Switzerland; SYR Syria; TAH Tahiti; TJK Tajikistan; TAN Tanzania; THA Thailand; TOG Togo;
TRI Trinidad Tobago; TUN Tunisia; TUR Turkey, Turkiye; TKM Turkmenistan; UGA Uganda; UKR Ukraine;
UAE United Arab Emirates; USA United States, United States America; URU Uruguay; UZB Uzbekistan;
VEN Venezuela; VIE Vietnam; WAL Wales; YEM Yemen; ZAM Zambia; ZIM Zimbabwe;
DMA Dominica; VIN St Vincent Grenadines; LES Lesotho; SWZ Eswatini; MNG Mongolia; SAM Samoa; TLS Timor Leste;
VAN Vanuatu; TGA Tonga; SOL Solomon Islands
"""
_EU = (
    "AUT BEL BUL CRO CYP CZE DEN ESP EST FIN FRA GER GRE HUN IRL ISL ITA LIE LTU LUX LVA MLT NED NOR POL POR "
    "ROU SUI SVK SVN SWE"
)


def _plain(name: str) -> str:
    words = fold(name).replace("saint ", "st ").split()
    return " ".join(word for word in words if word not in ("and", "the", "of"))


_SPELLINGS = {entry.split()[0]: entry.split(maxsplit=1)[1].split(",") for entry in _NATIONS.split(";")}
# In plain lower-case words.
NATION_NAMES = {_plain(name): code for code, names in _SPELLINGS.items() for name in names}
_CODES = {code.lower(): code for code in _SPELLINGS} | NATION_NAMES


def nation_name(code: str) -> str:
    return " ".join(_SPELLINGS.get(code, [code])[0].split())


@lru_cache(maxsize=4096)
def nation_code(name: str) -> str:
    """`ENG` for England. A name that is not known comes back in capitals, to be compared as it is."""
    return _CODES.get(_plain(name), name.upper())


def nation_codes(option: str, typed: Iterable[str]) -> list[str]:
    """`EU` stands for its members, the rest of the European Economic Area, and Switzerland."""
    names = [name for text in typed for name in (_EU.split() if fold(text) == "eu" else [text])]
    if unknown := [name for name in names if not is_nation(name)]:
        raise InputError(
            Notice("option", f"{{option:{option}}}: '{{given}}' is no nation.", given=unknown[0])
        )
    return [nation_code(name) for name in names]


def is_nation(name: str) -> bool:
    return _plain(name) in _CODES
