"""Actions on shortlists."""

from scoutline.scouting.action import Action, Change
from scoutline.scouting.options import Options, Texts, argument, option
from scoutline.scouting.pack.questions import Cover
from scoutline.scouting.replace.questions import Brief


class _Named(Options):
    name: str = argument("The shortlist's name.")


class _OnList(Change, _Named):
    pass


class _OnPlayer(_OnList):
    player: str = argument("An id or a name.")


class ListShortlists(Action):
    """List the saved shortlists."""

    call, command, done_by, route = "shortlists", "shortlist list", "lists.listing", "GET /shortlists"
    example = "shortlist list"


class ShowList(_Named, Action):
    """Show a shortlist as it was last run, with its notes."""

    call, command, done_by = "shortlists.show", "shortlist show", "lists.show"
    example = "shortlist show Midfield"
    route = "GET /shortlists/{name:path}"


class SaveList(_OnList, Brief):
    """Run a brief to replace PLAYER, and keep it as NAME. The list keeps the club that it is for."""

    call, command, done_by = "shortlists.save", "shortlist save", "editing.save"
    example = "shortlist save Midfield modric --max-age 25"
    route, by_place, prints_table = "POST /shortlists/{name:path}", ("dataset",), True

    player: Texts = argument("An id or a name. Several are blended.", metavar="PLAYER", most_on_web=6)
    dataset: str | None = option(None, "The dataset. Default: the only one, or our club's.")


class AddToList(_OnPlayer):
    """Add a player. He stays whatever the brief finds."""

    call, command, done_by, by_place = "shortlists.add", "shortlist add", "editing.add", ("note", "author")
    example = "shortlist add Midfield kroos"

    note: str | None = option(None, "A note on him.")
    season: str | None = option(None, "Default: the brief's if it names one, else his latest full season.")


class RemoveFromList(_OnPlayer):
    """Take a player off. He is not suggested again, and his notes are kept."""

    call, command, done_by = "shortlists.remove", "shortlist remove", "editing.remove"
    example = "shortlist remove Midfield kroos"


class RestoreToList(_OnPlayer):
    """Put a removed player back."""

    call, command, done_by = "shortlists.restore", "shortlist restore", "editing.restore"
    example = "shortlist restore Midfield kroos"


class RefreshList(_OnList):
    """Run the brief again, and see who came, went and moved."""

    call, command, done_by = "shortlists.refresh", "shortlist refresh", "editing.refresh"
    example = "shortlist refresh Midfield"
    by_place, prints_table = ("latest",), True

    latest: bool = option(False, "If the brief names an older season, move on to the latest.")


class WriteNote(_OnPlayer):
    """Add a note on a player. An empty one clears your own."""

    call, command, done_by = "shortlists.note", "shortlist note", "notes.note"
    example = 'shortlist note Midfield kroos "Seen twice."'
    route, by_place = "PUT /shortlists/{name:path}/note", ("author",)

    text: str = argument("The note.")


class KeepDraft(Change):
    """Keep a note while it is being typed. Each later text under its token takes its place."""

    call, command, done_by, route = "shortlists.keep_draft", "", "notes.keep_draft", ""

    entry: str = argument("The player's line in the list.")
    text: str | None = option(None, "With none, the note is deleted.")
    token: str | None = option(None, "Made by the page when typing begins. With none, it is a new note.")


class Recommend(_OnList, Cover):
    """Set what the first page of the list's pack says. An empty value clears one."""

    call, command, done_by = "shortlists.recommend", "shortlist recommend", "notes.recommend"
    example = "shortlist recommend Midfield --pick kroos --budget 40m"
    route = "PUT /shortlists/{name:path}/recommendation"

    pick: str | None = option(None, "Whom the club recommends. Default: the first who meets the brief.")


class DeleteList(_OnList):
    """Delete a shortlist and its notes. The history can bring it back."""

    call, command, done_by = "shortlists.delete", "shortlist delete", "editing.delete"
    example = "shortlist delete Midfield"
    route, least_role = "DELETE /shortlists/{name:path}", "admin"


class ExportLists(Action):
    """One shortlist or all, whole: the brief, everyone who has been on it, and each note."""

    call, command, done_by, route = "shortlists.export", "", "lists.export", ""

    name: str | None = argument("Default: all.", default=None)


class ListsPack(Cover, Action):
    """The director's pack for one list, or for several under one budget."""

    call, command, done_by, route = "shortlists.report", "", "lists.pack", ""
    by_place = ("headline", "budget")

    name: Texts = argument("The shortlists.")
