"""The digest's action."""

from scoutline.scouting.action import Change
from scoutline.scouting.options import Paths, option


class Digest(Change):
    """Show what has changed since you last marked it as seen, with the most important first."""

    call, done_by, route = "digest", "reading.digest", "POST /digest"
    topic = "department"
    example = "digest --seen\ndigest --import exports --report digest.html --person mail --seen"
    least_role, prints_table = "viewer", True

    seen: bool = option(False, "Mark all of it as seen, after showing it.", changes=True)
    person: str | None = option(
        None,
        "Whose digest: an account, or any name. Default: yours. With an account, always its own.",
        metavar="NAME",
    )
    shown: str | None = option(
        None,
        "The stamp of the digest that you read. If there is news since, nothing is marked.",
        metavar="STAMP",
    )
    report: Paths = option((), "Write it as a file to mail: .html or .eml.", metavar="FILE")
    site: str | None = option(
        None, "The web app's address, so that the lines of that file link to it.", metavar="URL"
    )
    import_from: Paths = option(
        (), "First import this folder's new and changed files.", flag="import", metavar="FOLDER"
    )
    dataset: str | None = option(None, "The dataset to import into. Default: the only one, or our club's.")
    season: str | None = option(None, "The season of imported files that do not give their own.")
