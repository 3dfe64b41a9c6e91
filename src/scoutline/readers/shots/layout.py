"""
What shot tables call their columns and values. Names and values are compared as `column_key` gives them.
"""

# A field, and the headers that may hold it, best first.
HEADERS = {
    "x": "x locationx startx xstart shotx xcoord xcoordinate posx positionx xpos xloc xlocation coordinatesx",
    "y": "y locationy starty ystart shoty ycoord ycoordinate posy positiony ypos yloc ylocation coordinatesy",
    "location": "location",  # Both in one cell, as in `[108.2, 40.1]`.
    "event": "type typename eventtype eventname event",
    "outcome": "isgoal goal result outcome shotoutcome shotoutcomename outcomename scored eventtype",
    "shot_id": "shotid id eventid",
    "match_id": "matchid gameid match game fixtureid",
    "date": "date matchdate",
    "season": "season",
    "competition": "competition league competitionname",
    "home": "hteam hometeam home",
    "away": "ateam awayteam away",
    "home_goals": "hgoals homegoals homescore",
    "away_goals": "agoals awaygoals awayscore",
    "side": "ha homeaway side",
    "team": "team teamname squad club",
    "player": "player playername shooter",
    "player_id": "playerid",
    "assist_player": "playerassisted assistplayer assistedby",
    "period": "period half",
    "minute": "minute min",
    "provider_xg": "xg providerxg shotstatsbombxg statsbombxg expectedgoals",
    "body_part": "bodypart shotbodypart shotbodypartname bodypartname shottype foot",
    "situation": "situation shottypename shottype playpattern type",
    "technique": "technique shottechnique shottechniquename",
    "last_action": "lastaction",
    # Yes or no, where a blank is no.
    "own_goal": "owngoal isowngoal",
    "penalty": "penalty ispenalty",
    "free_kick": "directfreekick freekick directcorner",
    "corner": "fromcorner corner",
    "set_piece": "setpiece",
    "throw_in": "throwinsetpiece",
    "head": "head header isheader headed",
    "left_foot": "leftfoot",
    "right_foot": "rightfoot",
    "other": "otherbodypart",
    "volley": "volley",
    "assisted": "assisted",
    "solo": "individualplay",
    "first_time": "firsttouch firsttime shotfirsttime",
    "under_pressure": "underpressure",
    "counter_attack": "fastbreak counterattack counter",
    "one_on_one": "oneonone shotoneonone",
    "big_chance": "bigchance isbigchance",
}
UNDERSTAT_HEADERS = {"x", "y", "result", "situation", "shottype", "lastaction"}
SOCCERDATA_HEADERS = {"locationx", "locationy", "result", "situation", "bodypart", "xg", "gameid", "shotid"}


def _meanings(**spellings: str) -> dict[str, str]:
    return {spelling: meaning for meaning, words in spellings.items() for spelling in words.split()}


YES_NO = _meanings(yes="1 true t yes y x wahr", no="0 false f no n falsch")
OUTCOMES = _meanings(
    goal="1 true t yes y wahr goal scored",
    own_goal="owngoal og",
    no_goal="""0 false f no n falsch nogoal
        miss missed missedshot missedshots wide offt offtarget ontarget wayward
        save saved savedshot attemptsaved savedofftarget savedofft savedtopost block blocked blockedshot
        post shotonpost woodwork bar crossbar hitpost""",
)
BODY_PARTS = _meanings(
    left_foot="leftfoot left l",
    right_foot="rightfoot right r",
    foot="foot feet",
    head="head header headed",
    other="other otherbodypart body chest",
)
SITUATIONS = _meanings(
    open_play="openplay regularplay regular assisted fastbreak counterattack fromcounter individualplay",
    corner="fromcorner corner",
    set_piece="setpiece fromfreekick indirectfreekick",
    throw_in="throwinsetpiece fromthrowin throwin",
    free_kick="directfreekick freekick",
    penalty="penalty pen penaltykick",
)
TECHNIQUES = _meanings(
    normal="normal",
    volley="volley",
    half_volley="halfvolley",
    lob="lob",
    acrobatic="overheadkick divingheader backheel",
)
PERIODS = _meanings(**{"1": "1 1h firsthalf", "2": "2 2h secondhalf", "3": "3 e1", "4": "4 e2"})
SHOOT_OUT = ("5", "p", "penaltyshootout", "shootout")
SIDES = _meanings(home="h home", away="a away")

# Understat's last action names either the kind of pass or what the shooter did after it.
ASSISTS = _meanings(
    cross="cross", through_ball="throughball", high="chipped aerial", head="headpass", lay_off="layoff"
)
LAST_ACTIONS = _meanings(
    take_on="takeon goodskill",
    aerial="aerial",
    duel="dispossessed tackle challenge",
    touch="balltouch",
    recovery="ballrecovery interception blockedpass",
    rebound="rebound",
    **{"pass": "pass cross throughball chipped headpass layoff"},
)
# Understat's files name their league only in their own names.
LEAGUES = {
    "epl": "Premier League",
    "premier league": "Premier League",
    "la liga": "La Liga",
    "laliga": "La Liga",
    "bundesliga": "Bundesliga",
    "serie a": "Serie A",
    "ligue 1": "Ligue 1",
    "rfpl": "Russian Premier League",
}
