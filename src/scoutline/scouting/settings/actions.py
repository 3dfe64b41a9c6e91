"""Actions on the whole workspace."""

from pathlib import Path

from scoutline.scouting.action import Action, Change, OnDataset
from scoutline.scouting.options import Texts, argument, option


class ChooseClub(Change, OnDataset):
    """Show our club, or set it. Set it again in a dataset that calls it by another name.

    It becomes the default club of squad, plan, replace, project and compare, and its dataset the default
    dataset. Two wages, which are kept, set the scale on which newcomers' wages are estimated.
    """

    call, done_by, route = "club", "setting.club", "POST /datasets/{dataset}/club"
    topic, example = "start", "club Liverpool"
    least_role, prints_table = "admin", True

    team: str | None = argument("An id or a name.", default=None, changes=True, label="Our club")
    forget: bool = option(False, "Have no club and no default dataset again.", changes=True)
    usual_wage: str | None = option(
        None, "Keep what our usual regular earns a week.", metavar="AMOUNT", changes=True
    )
    top_wage: str | None = option(
        None, "Keep what our best player earns a week.", metavar="AMOUNT", changes=True
    )


class SetCurrency(Change):
    """Show or set the currency of prices, such as GBP."""

    call, done_by = "currency", "setting.currency"
    topic, example = "settings", "currency GBP --rate 1.17"
    least_role, prints_table, by_place = "admin", True, ("rate",)

    code: str | None = argument("Such as GBP.", default=None, changes=True)
    rate: Texts = option(
        (),
        "The euros that one unit buys, such as 1.17. For another currency, write SEK=0.088.",
        label="Euros for one",
        metavar="EUROS",
        changes=True,
    )


class SetVideo(Change):
    """Show or set the address of players' videos.

    {name}, {team} and {id} stand for his name, his club and his id at your data's provider. Every list, page
    and pack then links to it.
    """

    call, done_by = "video", "setting.video_address"
    topic, example = "settings", 'video "https://video.example/search?q={name}+{team}"'
    least_role, prints_table = "admin", True

    pattern: str | None = argument("The address.", default=None, changes=True, label="Video address")
    forget: bool = option(False, "Show no video links.", changes=True)


class Backup(Action):
    """Save the whole workspace as one file. Its files are checked first. It is safe while the server runs."""

    call, done_by, route = "backup", "setting.backup", "GET /files/backup"
    topic, example = "settings", "backup scouting.zip"
    least_role, prints_table, download = "admin", False, "Scoutline backup {today}.zip"

    path: Path = argument("The file to write.", metavar="FILE")


class Restore(Change):
    """Bring the workspace back from a backup. Its accounts stay as they are."""

    call, done_by, route = "restore", "setting.restore", "PUT /files/backup"
    topic, example = "settings", "restore scouting.zip"
    least_role, prints_details = "admin", True

    path: Path = argument("The backup.", metavar="FILE")
    replace: bool = option(False, "For a workspace that is not empty. What it holds is set aside.")
