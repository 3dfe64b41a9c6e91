"""Every command has a place in the help, and an example that it accepts."""

import re
import shlex

import click
import pytest

from scoutline.cli.help import SECTIONS, TOPICS
from scoutline.cli.main import app
from scoutline.scouting.action import all_actions
from scoutline.scouting.question import all_questions

DECLARED = {question.command: question for question in all_questions().values()}
DECLARED |= {" ".join(action.words()): action for action in all_actions().values()}


def walk(group, words=()):
    for name, command in group.commands.items():
        yield " ".join([*words, name]), command
        if isinstance(command, click.Group):
            yield from walk(command, (*words, name))


COMMANDS = dict(walk(app))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_topic_and_an_example_that_it_accepts(name, cli):
    command = COMMANDS[name]
    assert " " in name or command.topic in TOPICS, f"declare `topic` as one of {list(TOPICS)}"
    assert command.examples, "declare `example`"
    for example in command.examples:
        assert f"{example} ".startswith(f"{name} "), "an example starts with its own command"
        words = shlex.split(example)
        depth = 2 if isinstance(COMMANDS[words[0]], click.Group) else 1
        called = " ".join(words[:depth])
        typed = COMMANDS[called].make_context(called, words[depth:]).params
        for option in DECLARED[called].declared.values() if called in DECLARED else ():
            if not option.secret:
                option.read(typed[option.name])
    printed = cli(*name.split(), "--help").out
    assert f"scoutline {command.examples[0]}" in printed
    assert not re.search(r"Ellipsis|[Dd]efault: None", printed)
    for option in (each for each in command.params if isinstance(each, click.Option)):
        assert len(re.findall(rf"^  {option.opts[0]} ", printed, re.M)) == 1


def test_the_main_work_comes_first_and_the_analysts_tools_last(cli):
    printed = cli("--help").out
    places = [printed.index(f"\n  {name} ") for name in ("demo", "replace", "squad", "board", "backup", "xg")]
    assert places == sorted(places)
    assert "..." not in printed.partition("\n")[2]
    sections = re.split(r"^(\S.*):$", cli("replace", "--help").out, flags=re.M)
    options = dict(zip(sections[1::2], sections[2::2], strict=True))
    assert "--max-age" in options[SECTIONS["players"]] and "--grid" in options[SECTIONS["methods"]]
    assert max(text.count("\n  --") for text in options.values()) <= 15


def test_a_shared_option_states_the_default_of_each_command():
    def stated(command, option):
        return all_questions()[command].declared[option].help.partition("Default: ")[2]

    assert stated("players", "position") == "any."
    assert stated("replace", "position") == "those like the player's."
    assert (stated("replace", "min_minutes")[:3], stated("plan", "min_minutes")[:3]) == ("450", "900")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("roles list", "role`"),
        ("role --plot a.png", "roles`"),
        ("report list", "reports list`"),
        ("reports Midfield", "report`"),
    ],
)
def test_a_command_that_is_mistaken_for_its_twin_names_it(cli, typed, meant):
    run = cli(*typed.split())
    assert run.code == 2 and f"`scoutline {meant}" in run.err
