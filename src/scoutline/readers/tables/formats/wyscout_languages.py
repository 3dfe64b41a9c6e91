"""
Wyscout's export in other languages than English.

A whole export is read by the order of its columns, which is the same in every language. One with fewer
columns is read by their names, in Spanish, Italian, French, Portuguese and German.
"""

import re
from functools import cache

from scoutline.readers.tables.layout import Column, name_key, without_copy_number

# The English name, then the others, without their `per 90`. The German ones are translations: no export
# in German was found to check them.
_NAMES = """
Team within selected timeframe: Equipo durante el período seleccionado | Squadra entro i parametri stabiliti |
  Équipe dans la période sélectionnée | Equipa dentro de um período de tempo seleccionado |
  Equipe dentro de um período de tempo selecionado | Team im ausgewählten Zeitraum;
Team: Equipo | Squadra | Équipe | Equipa | Mannschaft | Verein; Position: Place;
Competition: Competición | Competizione | Compétition | Competição | Wettbewerb;
Goals: Goles | Goal | Buts | Golos | Gols | Tore; xG: Golos esperados | Gols esperados;
Assists: Asistencias | Assist | Passes décisives | Assistências | Vorlagen; xA: Assistências esperadas;
Duels: Duelos | Duelli | Zweikämpfe;
Duels won %: Duelos ganados % | Duelli vinti % | Duels gagnés % | Duelos ganhos % | Gewonnene Zweikämpfe %;
Successful defensive actions: Acciones defensivas realizadas | Azione difensive riuscite |
  Actions défensives réussies | Ações defensivas com êxito | Erfolgreiche Defensivaktionen;
Defensive duels: Duelos defensivos | Duelli difensivi | Duels défensifs | Defensivzweikämpfe;
Defensive duels won %: Duelos defensivos ganados % | Duelli difensivi vinti % | Duels défensifs gagnés % |
  Duelos defensivos ganhos % | Gewonnene Defensivzweikämpfe %;
Aerial duels: Duelos aéreos | Duelli aerei | Duels aériens | Duelos aérios | Kopfballduelle;
Aerial duels won %: Duelos aéreos ganados % | Duelli aerei vinti % | Duels aériens gagnés % |
  Duelos aéreos ganhos % | Gewonnene Kopfballduelle %;
Sliding tackles: Entradas | Contrasti | Tacles glissés | Cortes | Grätschen;
PAdj Sliding tackles: Posesión conquistada después de una entrada | Tacles glissés PAdj |
  Possesso riconquistato dopo tackle scivolato | Cortes de carrinho ajust. à posse;
Shots blocked: Tiros interceptados | Tiri intercettati | Tirs contrés | Tirs bloqués | Remates intercetados |
  Geblockte Schüsse;
Interceptions: Interceptaciones | Palle intercettate | Interseções | Interceções | Abgefangene Bälle;
PAdj Interceptions: Posesión conquistada después de una interceptación | Interceptions PAdj |
  Possesso riconquistato dopo intercetto | Interceções ajust. à posse;
Fouls: Faltas | Falli | Fautes;
Yellow cards: Tarjetas amarillas | Cartellini gialli | Cartons jaunes | Cartões amarelos | Gelbe Karten;
Red cards: Tarjetas rojas | Cartellini rossi | Cartons rouges | Cartões vermelhos | Rote Karten;
Successful attacking actions: Acciones de ataque exitosas | Azioni offensive riuscite | Attaques réussies |
  Acções atacantes com sucesso | Erfolgreiche Offensivaktionen;
Non-penalty goals: Goles excepto los penaltis | Goal esclusi rigori | Buts hors penalty |
  Buts hors penaltyButs hors penalty | Golos sem ser por penálti | Tore ohne Elfmeter;
Head goals: Goles de cabeza | Goal di testa | Buts de la tête | Golos de cabeça | Kopfballtore;
Shots: Remates | Remate | Tiros | Tiri | Tirs | Schüsse;
Shots on target %: Tiros a la portería % | Tiros a portería % | Tiri in porta % | Tirs à la cible % |
  Remates à baliza % | Schüsse aufs Tor %;
Goal conversion %: Goles hechos % | Realizzazione % | Taux de conversion but/tir | Golos marcados %;
Crosses: Centros | Cross | Centres | Cruzamentos | Flanken;
Accurate crosses %: Precisión centros % | Precisione cross % | Centres précises % | Сentres précises % |
  Cruzamentos certos % | Genaue Flanken %;
Crosses from left flank: Centros desde la banda izquierda | Cross dalla fascia sinistra |
  Centres du flanc gauche | Cruzamentos do flanco esquerdo;
Accurate crosses from left flank %: Precisión centros desde la banda izquierda % |
  Cross precisi da sinistra % | Centres du flanc gauche précises % |
  Cruzamentos precisos do flanco esquerdo %;
Crosses from right flank: Centros desde la banda derecha | Cross dalla fascia destra |
  Centres du flanc droit | Cruzamentos do flanco direito;
Accurate crosses from right flank %: Precisión centros desde la banda derecha % | Cross precisi da destra % |
  Centres du flanc droit précises % | Cruzamentos precisos do flanco direito %;
Crosses to goalie box: Centros al área pequeña | Cross verso l'area piccola | Centres dans la surface de but |
  Cruzamentos para a área de baliza;
Dribbles: Regates | Dribbling | Dribles | Dribblings;
Successful dribbles %: Regates realizados % | Dribbling riusciti % | Dribbles réussis % |
  Dribles com sucesso % | Erfolgreiche Dribblings %;
Offensive duels: Duelos atacantes | Duelos ofensivos | Duelli offensivi | Duels offensifs |
  Offensivzweikämpfe;
Offensive duels won %: Duelos atacantes ganados % | Duelos ofensivos ganados % | Duelli offensivi vinti % |
  Duels de marquage % | Duelos ofensivos ganhos % | Gewonnene Offensivzweikämpfe %;
Touches in box: Toques en el área de penalti | Tocchi in area | Toques na área |
  Touches de balle dans la surface de réparation | Ballkontakte im Strafraum;
Progressive runs: Carreras en progresión | Allunghi | Courses progressives | Corridas progressivas |
  Progressive Läufe;
Accelerations: Aceleraciones | Accelerazioni | Acelerações | Beschleunigungen;
Received passes: Pases recibidos | Passaggi ricevuti | Passes réceptionnées | Passes recebidos |
  Erhaltene Pässe;
Received long passes: Pases largos recibidos | Lanci lunghi ricevuti | Longues passes réceptionnées |
  Passes longos recebidos;
Fouls suffered: Faltas recibidas | Falli subiti | Fautes subies | Faltas sofridas | Erlittene Fouls;
Passes: Pases | Passaggi | Pässe;
Accurate passes %: Precisión pases % | Precisione passaggi % | Passes précises % | Passes certos % |
  Genaue Pässe %;
Forward passes: Pases hacia adelante | Passaggi in avanti | Passes avant | Passes para a frente |
  Vorwärtspässe;
Accurate forward passes %: Precisión pases hacia adelante % | Precisione passaggi in avanti % |
  Passes en avant précises % | Passes para a frente certos % | Genaue Vorwärtspässe %;
Back passes: Pases hacia atrás | Retropassaggi | Passes arrière | Passes para trás | Rückpässe;
Accurate back passes %: Precisión pases hacia atrás % | Precisione retropassaggi % |
  Passes arrière précises % | Passes para trás certos % | Genaue Rückpässe %;
Lateral passes: Pases laterales | Passaggi laterali | Passes latérales | Passes laterais | Querpässe;
Accurate lateral passes %: Precisión pases laterales % | Precisione passaggi laterali % |
  Passes latérales précises % | Passes laterais certos % | Genaue Querpässe %;
Short / medium passes: Pases cortos / medios | Passaggi corti / medi | Passes courtes / moyennes |
  Passes curtos / médios;
Accurate short / medium passes %: Precisión pases cortos / medios % | Precisione passaggi corti / medi % |
  Passes courtes / moyennes précises % | Passes curtos / médios precisos %;
Long passes: Pases largos | Passaggi lunghi | Passes longues | Passes longos | Lange Pässe;
Accurate long passes %: Precisión pases largos % | Precisione lanci lunghi % | Longues passes précises % |
  Passes longos certos % | Genaue lange Pässe %;
Average pass length m: Longitud media pases m | Lunghezza media passaggi m | Longueur moyenne des passes m |
  Comprimento médio de passes m;
Average long pass length m: Longitud media pases largos m | Lunghezza media passaggi lunghi m |
  Longueur moyenne des passes longues m | Comprimento médio de passes longos m;
Shot assists: Passes décisives avec tir | Assistências para remate | Torschussvorlagen;
Second assists: Segundas asistencias | Second assist | Secondes passes décisives | Segundas assistências;
Third assists: Terceras asistencias | Third assist | Troisièmes passes décisives | Terceiras assistências;
Smart passes: Desmarques | Passaggi smarcanti | Passes judicieuses | Passes inteligentes;
Accurate smart passes %: Precisión desmarques % | Precisione passaggi smarcanti % |
  Passes intelligentes précises % | Passes inteligentes certos %;
Key passes: Jugadas claves | Passaggi chiave | Passes quasi décisives | Passes chave | Schlüsselpässe;
Passes to final third: Pases en el último tercio | Pases en último tercio | Passaggi nella trequarti |
  Passes dans tiers adverse | Passes para terço final | Pässe ins letzte Drittel;
Accurate passes to final third %: Precisión pases en el último tercio % | Precisión pases en último tercio % |
  Precisione passaggi verso la trequarti % | Passes dans tiers adverse précises % |
  Passes certos para terço final %;
Passes to penalty area: Pases al área de penalti | Pases al área penalti | Passaggi verso l'area di rigore |
  Passes vers la surface de réparation | Passes para a área de penálti | Pässe in den Strafraum;
Accurate passes to penalty area %: Pases hacía el área pequeña % | Pases hacia el área penalti % |
  Precisione passaggi verso l'area di rigore % | Passes vers la surface de réparation précises % |
  Passes precisos para a área de penálti %;
Through passes: Pases en profundidad | Passaggi filtranti | Passes pénétrantes | Passes em profundidade |
  Steilpässe;
Accurate through passes %: Precisión pases en profundidad % | Precisione passaggi filtranti % |
  Passes en profondeur précises % | Passes em profundidade certos %;
Deep completions: Ataque en profundidad | Attacco in profondità | Réalisations en profondeur |
  Receção de passes em profundidade;
Deep completed crosses: Centros desde el último tercio | Cross dalla trequarti | Centres en profondeur |
  Cruzamentos em profundidade recebidos;
Progressive passes: Pases progresivos | Passaggi progressivi | Passes progressives | Passes progressivos |
  Progressive Pässe;
Accurate progressive passes %: Precisión pases progresivos % | Precisione passaggi progressivi % |
  Passes progressives précises % | Passes progressivos certos % | Genaue progressive Pässe %;
Conceded goals: Goles recibidos | Goal subiti | Buts concédés | Golos sofridos | Gegentore;
Shots against: Remates en contra | Tiros en contra | Tiri subiti | Tirs contre | Remates sofridos;
Clean sheets: Porterías imbatidas | Reti inviolate | Cages inviolées | Jogos sem sofrer golos;
Save rate %: Paradas % | Parate % | Enregistrer % | Defesas %;
xG against: xG en contra | xG concessi | xG contre | Golos sofridos esperados;
Prevented goals: Goles evitados | Goal evitati | Buts évités | Golos expectáveis defendidos |
  Verhinderte Tore;
Back passes received as GK: Pases hacia atrás recibidos del arquero | Retropassaggi ricevuti dal portiere |
  Pases hacia atrás recibidos por el arquero | Passes para trás recebidos pelo guarda-redes;
Exits: Salidas | Uscite | Sorties | Saídas; Free kicks: Tiros libres | Coups francs | Livres | Freistöße;
Direct free kicks: Tiros libres directos | Coups francs directs | Livres directos | Direkte Freistöße;
Direct free kicks on target %: Tiros libres directos % | Pontapés livres directos à baliza %;
Corners: Córneres | Cantos | Eckbälle; Penalties taken: Penaltis a favor | Penalties pris | Penaltis marcados;
Penalty conversion %: Penaltis realizados % | Transformation des penalties % | Conversão de penaltis %
"""
# `*` stands for `per 90`.
_ORDER = """
Player; Team; Team within selected timeframe; Position; Age; Market value; Contract expires; Matches played;
Minutes played; Goals; xG; Assists; xA; Duels*; Duels won %; Birth country; Passport country; Foot; Height;
Weight; On loan; Successful defensive actions*; Defensive duels*; Defensive duels won %; Aerial duels*;
Aerial duels won %; Sliding tackles*; PAdj Sliding tackles; Shots blocked*; Interceptions*;
PAdj Interceptions;
Fouls*; Yellow cards; Yellow cards*; Red cards; Red cards*; Successful attacking actions*; Goals*;
Non-penalty goals; Non-penalty goals*; xG*; Head goals; Head goals*; Shots; Shots*; Shots on target %;
Goal conversion %; Assists*; Crosses*; Accurate crosses %; Crosses from left flank*;
Accurate crosses from left flank %; Crosses from right flank*; Accurate crosses from right flank %;
Crosses to goalie box*; Dribbles*; Successful dribbles %; Offensive duels*; Offensive duels won %;
Touches in box*; Progressive runs*; Accelerations*; Received passes*; Received long passes*; Fouls suffered*;
Passes*; Accurate passes %; Forward passes*; Accurate forward passes %; Back passes*; Accurate back passes %;
Lateral passes*; Accurate lateral passes %; Short / medium passes*; Accurate short / medium passes %;
Long passes*; Accurate long passes %; Average pass length m; Average long pass length m; xA*; Shot assists*;
Second assists*; Third assists*; Smart passes*; Accurate smart passes %; Key passes*; Passes to final third*;
Accurate passes to final third %; Passes to penalty area*; Accurate passes to penalty area %; Through passes*;
Accurate through passes %; Deep completions*; Deep completed crosses*; Progressive passes*;
Accurate progressive passes %; Conceded goals; Conceded goals*; Shots against; Shots against*; Clean sheets;
Save rate %; xG against; xG against*; Prevented goals; Prevented goals*; Back passes received as GK*; Exits*;
Aerial duels*; Free kicks*; Direct free kicks*; Direct free kicks on target %; Corners*; Penalties taken;
Penalty conversion %
"""
WHOLE_EXPORT = [name.strip().replace("*", " per 90") for name in _ORDER.split(";")]
_PER_90 = re.compile(r"(per|par|sur|por|pro|enlos)90(minuten|min)?$")
_MOST_ODD_NAMES = 4  # The translations leave out a few `%` and `90`.


@cache
def _english() -> dict[str, str]:
    entries = (entry.split(":") for entry in _NAMES.split(";"))
    return {
        name_key(name): english.strip() for english, names in entries for name in [english, *names.split("|")]
    }


def in_english(columns: list[Column]) -> dict[Column, str]:
    """The English name of each column, or its own where there is none."""
    named = [column for column in columns if column.name]
    if len(named) >= len(WHOLE_EXPORT):
        in_order = dict(zip(named, WHOLE_EXPORT, strict=False))
        odd = sum(
            any((mark in column.name) != (mark in name) for mark in ("%", "90"))
            for column, name in in_order.items()
        )
        # Two columns of one kind may have been swapped.
        moved = sum(name_key(_by_name(column) or name) != name_key(name) for column, name in in_order.items())
        if odd <= _MOST_ODD_NAMES and moved <= 1:
            return {column: column.name for column in columns} | in_order
    names: dict[Column, str] = {}
    for column in columns:
        name = _by_name(column) or column.name
        # Spanish has one name for both, and shot assists come second.
        names[column] = "Shot assists per 90" if name == "Assists per 90" and name in names.values() else name
    return names


def _by_name(column: Column) -> str | None:
    key = name_key(without_copy_number(column.name))
    name = _english().get(_PER_90.sub("", key))
    # Spanish calls the total of clean sheets a rate.
    return name and name + " per 90" * (name != "Clean sheets" and bool(_PER_90.search(key)))
