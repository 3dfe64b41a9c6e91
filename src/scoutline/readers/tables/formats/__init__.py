"""The layouts of player tables. To add one, write a module with a `Format`, and list it here."""

from scoutline.readers.tables.formats.fbref import FBref
from scoutline.readers.tables.formats.fifa import Fifa
from scoutline.readers.tables.formats.unknown import Unknown
from scoutline.readers.tables.formats.wyscout import Wyscout

# The first that recognises a table reads it.
FORMATS = (
    Fifa(),
    Wyscout(),
    FBref(),
    Unknown(),
)
