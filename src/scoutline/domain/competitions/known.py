"""
The names of leagues, in plain lower-case words. `/` parts a country's tiers, from the top down.

A name tells its country if no other has it and it is more than common words. `*` marks one that does so
regardless: the Premier League is England's unless its name or its players say otherwise.
"""

MEN = """
ENG *premier league, epl / *championship / *league one, *league 1 / *league two, *league 2 / *national league
  / national league north, national league south, national league n s
ESP la liga, laliga, primera division / la liga 2, laliga 2, laliga2, *segunda division, hypermotion
  / primera rfef, primera federacion, primera division rfef, segunda b
  / segunda rfef, segunda federacion, segunda division rfef / tercera rfef
ITA *serie a / *serie b / *serie c / *serie d
GER *bundesliga, *1 bundesliga / *2 bundesliga, *bundesliga 2 / *3 liga, *3 bundesliga
  / *regionalliga / oberliga
FRA *ligue 1 / *ligue 2 / national, *national 1 / *national 2 / *national 3
NED eredivisie / eerste divisie, keuken kampioen / tweede divisie / derde divisie
POR *primeira liga, liga portugal, liga nos, liga zon sagres / *segunda liga, liga portugal 2
  / liga 3 / campeonato de portugal
BEL jupiler, pro league, first division a / challenger pro league, first division b
SCO *premiership / championship / league one, league 1 / league two, league 2
TUR *super lig / *1 lig / *2 lig / *3 lig
AUT bundesliga / 2 liga, erste liga / regionalliga
SUI super league / challenge league / promotion league, 1 liga promotion / 1 liga, 1 liga classic
DEN *superliga, superligaen / 1 division, first division / 2 division / 3 division
SWE allsvenskan / superettan / ettan, division 1 / division 2
NOR eliteserien / obos ligaen, 1 division, first division / 2 division, postnord ligaen / 3 division
FIN veikkausliiga / ykkosliiga, ykkonen / kakkonen
ISL besta deild, urvalsdeild / 1 deild, lengjudeild / 2 deild
POL ekstraklasa / i liga, 1 liga / ii liga, 2 liga / iii liga
CZE fortuna liga, gambrinus liga, chance liga / fnl
SVK super liga, nike liga, fortuna liga / 2 liga
HUN nb i / nb ii / nb iii
CRO hnl, 1 hnl / 2 hnl, prva nl
SVN 1 snl, prvaliga, prva liga / 2 snl
SRB super liga, superliga / prva liga
ROU superliga, liga i / liga ii
RUS premier league / first league, fnl / second league, fnl 2
UKR premier league / persha liga, first league / druha liga
GRE super league / super league 2
ISR ligat haal / liga leumit
IRL premier division, league of ireland, airtricity league / first division
NIR premiership, nifl / championship
WAL cymru premier
MLT premier league / challenge league
LUX national division, bgl ligue
ALB kategoria superiore / kategoria e pare
AZE premyer liqa / birinci dasta, first division
ARM premier league / first league
GEO erovnuli liga / erovnuli liga 2
KAZ premier league / 1 division, first division / 2 division
EST meistriliiga, premium liiga / esiliiga / esiliiga b
LVA virsliga / 1 liga
LTU a lyga / 1 lyga, i lyga
BRA brasileirao, serie a / serie b, brasileirao serie b / serie c, brasileirao serie c / serie d
ARG lpf, liga profesional / primera nacional, nacional b, primera b nacional / primera b
CHI primera division, campeonato nacional / primera b
COL primera a, liga betplay, liga postobon / primera b, torneo betplay
ECU liga pro, serie a / serie b
PAR division profesional / intermedia
BOL lfpb, futbol profesional, division profesional
PAN lpf
HON liga nacional
GUA liga nacional
MEX liga mx / liga de expansion, expansion mx, ascenso mx
USA mls, major league soccer / usl championship / usl league one, usl league 1, mls next pro / usl league two
JPN j1, j league, j1 league / j2, j2 league / j3, j3 league
KOR k league, k league 1 / k league 2 / k3, k3 league / k4, k4 league
CHN super league, csl / league one / league two
KSA pro league, abdul l jameel league / division 1, first division
QAT stars league
UAE pro league, arabian gulf league / division 1, first division
MAR botola, botola pro / botola 2
AUS *a league / npl / queensland premier league, state league, state league 1
NZL national league
IDN bri liga 1
VIE v league, v league 1 / v league 2
IND super league, isl / i league
"""

WOMEN = """
ENG wsl, super league / wsl2, wsl 2, championship
ESP liga f, primera iberdrola
FRA premiere ligue, arkema, d1 / seconde ligue
GER gpfbl, bundesliga / 2 bundesliga
ITA serie a / serie b
NED eredivisie
SCO swpl, swpl1, swpl 1 / swpl2, swpl 2
SWE damallsvenskan / elitettan
NOR toppserien
DEN kvindeligaen, kvindeliga, gjensidige
FIN kansallinen liiga
POR liga bpi
USA nwsl, usl super league
CAN northern super league
MEX liga mx
JPN we league / nadeshiko
KOR wk league
AUS w league, a league
"""

# For any other country. The lowest tier that fits counts.
USUAL = """
premier, premiership, super, superliga, superlig, pro league, primera, first, 1, one, i
/ championship, segunda, second, 2, two, ii, b / third, 3, three, iii / fourth, 4
"""

COMMON_WORDS = """
league liga ligue lig division primera segunda premier super superliga pro first second one two national
nacional profesional championship challenge promotion stars state prva serie fortuna a b d1 i ii iii 1 2 3 4
"""

ADJECTIVES = """
ALB albanian; ALG algerian; AND andorran; ARG argentine argentinian argentino; ARM armenian;
AUS australian queensland victoria tasmania; AUT austrian; AZE azeri azerbaijani; BHR bahraini;
BLR belarusian; BEL belgian; BOL bolivian; BIH bosnian; BRA brazilian brasil brasileiro; BUL bulgarian;
CAM cambodian; CAN canadian; CHI chilean; CHN chinese; COL colombian; CRC rican; CRO croatian; CYP cypriot;
CZE czech; DEN danish; ECU ecuadorian; EGY egyptian; ENG english efl fa; EST estonian; FIN finnish;
FRA french; GEO georgian; GER german; GHA ghanaian; GRE greek; GUA guatemalan; HON honduran; HUN hungarian;
ISL icelandic; IND indian; IDN indonesian; IRN iranian; IRL irish; ISR israeli; ITA italian; JPN japanese;
JOR jordanian; KAZ kazakh; KOR korean korea; KGZ kyrgyz; LVA latvian; LTU lithuanian; MAS malaysian;
MLT maltese; MEX mexican; MDA moldovan; MNE montenegrin; MAR moroccan; NED dutch; NCA nicaraguan;
NGA nigerian; MKD macedonian; NOR norwegian; PAN panamanian; PAR paraguayan; PER peruvian; POL polish;
POR portuguese; QAT qatari; ROU romanian; RUS russian; KSA saudi; SCO scottish; SRB serbian; SVK slovak
slovakian; SVN slovenian; ESP spanish; SWE swedish; SUI swiss; THA thai; TUN tunisian; TUR turkish;
UKR ukrainian; UAE uae emirati; USA usa us; URU uruguayan; UZB uzbek; VEN venezuelan; VIE vietnamese;
WAL welsh
"""
PLACES = {"new south wales": "AUS", "northern irish": "NIR", "south african": "RSA"}

# Where the leagues run from spring to autumn.
CALENDAR_YEAR = """
SWE NOR FIN ISL FRO IRL EST LVA LTU BLR GEO KAZ KGZ UZB BRA ARG CHI COL ECU PAR BOL PER URU VEN USA CAN
JPN KOR CHN
"""
