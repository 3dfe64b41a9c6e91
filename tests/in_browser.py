"""Opening a page in a browser."""

# A page that waits for a model reloads itself, and the new one has its content before its scripts have run.
READY = "body:not([data-starting], :has([data-reload-when-ready], [data-asked] > :is(.skeleton, .progress)))"


def visit(tab, path):
    """Returns once the page has all its parts, and answers to keys."""
    assert tab.goto(path).ok, path
    tab.locator(READY).wait_for(state="attached")
