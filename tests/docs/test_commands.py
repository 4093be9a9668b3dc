"""Every command that the manual or a --help shows is one that localdost takes."""

import re
import shlex

import click
import pytest

from localdost.cli import main
from tests.support.manual import PAGES, ROOT, shell_lines, source_files, spans, whole_manual

CALL = re.compile(r"(?:^|&& |\| |=\S+ |bin/)localdost ([a-z][^|&>#]*?)(?:\s{2,}.*|\s*[|&>#].*)?$")
CONTEXT = click.Context(main)
COMMANDS = {name: main.get_command(CONTEXT, name) for name in main.list_commands(CONTEXT)}


def calls(lines):
    parts = (part for line in lines for part in line.strip().split(" && "))
    return [found[1] for part in parts if (found := CALL.search(part))]


def check(call):
    name, *words = shlex.split(call)
    assert name in COMMANDS, call
    command = COMMANDS[name]
    given, _, used = command.make_parser(click.Context(command, CONTEXT)).parse_args(words)
    for option in used:
        if isinstance(option.type, click.Choice) and isinstance(value := given[option.name], str):
            option.type.convert(value, option, CONTEXT)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manual_s_commands_exist(page):
    for call in calls([*shell_lines(page), *spans(page)]):
        check(call)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_in_the_manual_and_its_own_examples_work(name):
    assert f"localdost {name}" in whole_manual()
    for call in calls(COMMANDS[name].help.splitlines()):
        check(call)


def test_a_wrong_example_would_be_noticed():
    (call,) = calls(["A=b .venv/bin/localdost review --format pdf | less  # a comment"])
    with pytest.raises(click.BadParameter):
        check(call)
    with pytest.raises(click.NoSuchOption):
        check("affected --everything")


def test_an_option_that_is_named_alone_is_still_in_the_code():
    code = "".join(path.read_text() for path in [*source_files(), *(ROOT / "benchmarks").glob("*.py")])
    named = {
        found[0] for page in PAGES for span in spans(page) if (found := re.match(r"--[a-z][\w-]+", span))
    }
    assert {option for option in named if option not in code} == set()


def test_the_make_targets_exist_and_are_all_documented():
    targets = re.search(r"^\.PHONY: (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split()
    lines = [line for page in PAGES for line in (*shell_lines(page), *spans(page))]
    assert {found[1] for line in lines if (found := re.match(r"make ([a-z-]+)", line))} == set(targets)
