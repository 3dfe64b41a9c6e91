"""The layouts of player tables. To add one, write a module with a `Format`, and list it here."""

from scoutline.readers.tables.formats.fbref import FBref
from scoutline.readers.tables.formats.fifa import Fifa
from scoutline.readers.tables.formats.football_manager import FootballManager
from scoutline.readers.tables.formats.impect import Impect
from scoutline.readers.tables.formats.skillcorner import SkillCorner
from scoutline.readers.tables.formats.statsbomb import StatsBomb
from scoutline.readers.tables.formats.understat import Understat
from scoutline.readers.tables.formats.unknown import Unknown
from scoutline.readers.tables.formats.whoscored import WhoScored
from scoutline.readers.tables.formats.wyscout import Wyscout

# The first that recognises a table reads it.
FORMATS = (
    Fifa(),
    Wyscout(),
    FootballManager(),
    WhoScored(),
    StatsBomb(),
    SkillCorner(),
    Impect(),
    Understat(),
    FBref(),
    Unknown(),
)
