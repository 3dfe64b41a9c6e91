"""Writes that started from one version merge or ask, and every change can be undone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from squad_table import edited, imported

from scoutline import InputError
from scoutline.domain.errors import ClashError, ForbiddenError
from scoutline.scouting.action import Action, all_actions
from scoutline.store.accounts import holder_of
from scoutline.store.merging import merged
from scoutline.store.undo import KINDS


def everything(workspace):
    return {name: workspace.records.all(kind) for name, kind in KINDS.items()}


@pytest.mark.parametrize("action", all_actions().values(), ids=lambda action: action.call)
def test_every_action_is_whole(action):
    assert callable(action.function()) and action.__doc__
    assert all(option.help for option in action.declared.values())
    assert not action.declared.keys() & Action.__annotations__.keys()


def test_a_kind_of_record_comes_after_those_that_it_refers_to():
    order = list(KINDS.values())
    assert all(order.index(other) < order.index(kind) for kind in order for other in kind.refers.values())


@given(st.lists(st.sampled_from(["keep", "drop", "rewrite", "add"]), min_size=8, max_size=8))
def test_merged_texts_hold_every_new_line_once_and_no_line_that_was_taken_out(steps):
    base, sides = [f"line {n}" for n in range(4)], []
    for who, own in (("mine", steps[:4]), ("theirs", steps[4:])):
        made = [
            {"keep": [line], "drop": [], "rewrite": [f"{who} {line}"], "add": [line, f"{who} {line}"]}[step]
            for line, step in zip(base, own, strict=True)
        ]
        sides.append([line for lines in made for line in lines])
    mine, theirs = map(set, sides)
    result = (merged(*("\n".join(lines) for lines in (base, *sides)), True) or "").splitlines()
    assert sorted(result) == sorted((mine & theirs) | ((mine | theirs) - set(base)))


def test_different_fields_merge_texts_are_both_kept_and_other_clashes_ask(club, staff):
    _, ana, bo = staff
    seen = ana.board.add("oakwood", note="Call the agent.", asking_price="4m").rows["version"][0]
    ana.board.edit("oakwood", version=seen, note="Call the agent.\nHe wants to leave.", stage="signed")
    bo.board.edit(
        "oakwood", version=seen, note="Call the agent.\nKnee is fine.", stage="longlist", owner="Bo"
    )
    with pytest.raises(ClashError, match="It is now Signed, and yours is Approach"):
        bo.board.edit("oakwood", version=seen, stage="approach", wage="9k")
    assert club.board().rows["stage", "owner", "wage", "note"].row(0) == (
        *("Signed", "Bo", None),
        "Call the agent.\nHe wants to leave.\nKnee is fine.",
    )
    assert (
        bo.board.edit("oakwood", version=seen, stage="approach", overwrite=True).rows["stage"][0]
        == "Approach"
    )
    with pytest.raises(ClashError):  # A version that this workspace never had overwrites nothing.
        bo.board.edit("oakwood", version="vELSEWHERE", asking_price="1m")


def test_an_admins_save_keeps_the_authors_edit(club, staff):
    boss, ana, _ = staff
    seen = ana.reports.add("oakwood", "Quick.", grade=6).rows["version"][0]
    ana.reports.edit(1, version=seen, text="Quick. Weak left foot.", grade=7)
    saved = boss.reports.edit(1, version=seen, text="Quick.", grade=6, match="A v B").rows
    assert saved["author", "text", "grade", "match"].row(0) == ("Ana", "Quick. Weak left foot.", 7, "A v B")


def test_every_change_is_logged_and_undone_in_one_step(club, table, quick_hashes):
    data, lists = club.dataset(), club.shortlists
    steps = [
        lambda: club.currency("GBP", 1.17),
        lambda: data.club("Club 3"),
        lambda: data.club("Club 4"),
        lambda: data.role.save("our 9", position="ST"),
        lambda: data.role.save("our 9", position="ST", max_age=34, replace=True),
        lambda: lists.save("nine", "Made Up000", top=2, role="our 9", beyond_reach=True),
        lambda: lists.add("nine", "Made Up004", "By hand"),
        lambda: lists.note("nine", "Made Up004", ""),
        lambda: lists.recommend("nine", headline="Sign him", budget="9m", pick="Made Up004"),
        lambda: lists.remove("nine", lists.show("nine").rows["player"][0]),
        lambda: lists.refresh("nine"),
        lambda: lists.delete("nine"),
        lambda: data.role.delete("our 9"),
        lambda: club.board.stages(add="Bid made"),
        lambda: club.board.add("Davy", new=True, stage="bid made", wage="2k"),
        lambda: club.board.add("Made Up010", stage="bid made", rank=1),
        lambda: club.board.edit("Davy", rank=1),
        lambda: club.reports.add("Davy", "Raw", author="Ana"),
        lambda: club.board.link("Davy", "oakwood"),
        lambda: club.board.unlink("Davy"),
        lambda: club.reports.edit(1, text="Raw\nbut quick", grade=6),
        lambda: club.reports.remove(1),
        lambda: club.board.remove("Davy"),
        lambda: club.accounts.add("Boss", "correct horse"),
        lambda: club.accounts.add("Ana", "correct horse"),
        lambda: club.accounts.edit("Ana", role="viewer"),
        lambda: club.accounts.remove("Ana"),
    ]
    states = []
    for step in steps:
        step()
        states.append(everything(club))
    assert club.history().rows["number"].n_unique() == len(steps)
    for expected in reversed(states[:-1]):
        club.history.undo()
        assert everything(club) == expected
    for number in club.history().rows["number"].unique(maintain_order=True)[: len(steps) - 1]:
        club.history.undo(number)  # An undo can be undone too.
    assert everything(club) == states[-1]


def test_an_undo_keeps_what_others_wrote_since_and_is_only_for_its_author(club, staff):
    boss, ana, bo = staff
    ana.board.add("oakwood")
    ana.board.edit("oakwood", note="From Ana", asking_price="4m", owner="Ana")
    number = club.history().rows["number"][0]
    bo.board.edit("oakwood", note="From Ana\nFrom Bo", owner="Bo")
    with pytest.raises(ForbiddenError):
        bo.history.undo(number)
    assert "David Oakwood, owner" in ana.history.undo().title
    assert club.board().rows["note", "asking_price", "owner"].row(0) == ("From Bo", None, "Bo")
    with pytest.raises(InputError, match="changed since"):
        ana.history.undo()
    with pytest.raises(InputError, match="undone already"):
        boss.history.undo(number)
    assert not ana.history().rows["change"].str.contains("account").any()


def test_undoing_a_link_takes_back_only_the_reports_that_came_with_it(club):
    club.reports.add("Their number 14", "Came with the link", new=True)
    for take_back in (club.history.undo, lambda _: club.board.unlink("Their number 14")):
        club.board.link("Their number 14", "oakwood")
        number = club.history().rows["number"][0]
        club.reports.add("oakwood", "On the real man")
        assert "Came with the link" in club.reports("oakwood").rows["text"]
        take_back(number)
        assert set(club.reports("oakwood").rows["text"]) == {"On the real man"}
        assert club.reports("Their number 14").rows["text"].to_list() == ["Came with the link"]


def test_a_link_by_hand_between_datasets_holds_for_later_reports(club, table):
    imported(club, edited(table, "David Oakwood", Player="Davinho"), "other")
    club.reports.add("oakwood", "First", dataset="squad")
    club.board.link("oakwood", "Davinho", "other")
    club.reports.add("Davinho", "Second", dataset="other")
    for name, dataset in (("oakwood", "squad"), ("Davinho", "other")):
        assert club.reports(name, dataset).rows["text"].to_list() == ["Second", "First"]


def test_a_new_account_does_not_inherit_a_removed_namesakes_work(club, staff):
    staff[1].reports.add("oakwood", "By the first Ana")
    club.accounts.remove("Ana")
    club.accounts.add("Ana", "another person")
    namesake = club.acting_as(holder_of(club.records, club.accounts.new_token("Ana", "test")))
    for attempt in (lambda: namesake.reports.edit(1, text="Mine"), lambda: namesake.reports.remove(1)):
        with pytest.raises(ForbiddenError):
            attempt()


def test_an_amount_stays_in_the_currency_that_it_was_typed_in(club):
    club.currency("GBP", 1.17)
    club.board.add("oakwood", asking_price="20m", wage="€30k")
    club.currency("GBP", 1.10)
    row = club.board().rows["asking_price_typed", "asking_price", "wage_typed", "wage"].row(0)
    assert row == ("£20,000,000", 22e6, "€30,000", 30_000)
    for terms in ({"asking_price": "70"}, {"wage": "40"}):
        with pytest.raises(InputError, match=r"too little.*Write \d0k or \d0m"):
            club.board.edit("oakwood", **terms)


def test_a_report_from_the_future_is_refused(club):
    with pytest.raises(InputError, match="in the future"):
        club.reports.add("oakwood", "Will be good", date="2131-01-01")


def test_our_club_is_kept_for_each_dataset_and_through_a_correction(club, table):
    imported(club, table.with_columns(table["Team"].str.replace("Club", "FC")), "other")
    club.dataset("squad").club("Club 3"), club.dataset("other").club("FC 3")
    for country in ("Norway", "Sweden"):
        club.dataset("squad").ratings.leagues(competition="Made-up League", country=country)
        assert club.dataset("squad").club().rows["team"].to_list() == ["Club 3"]
        club.dataset("squad").club("Club 3")
    club.rename("other", "second")
    assert club.dataset("second").club().rows["team"].to_list() == ["FC 3"]
