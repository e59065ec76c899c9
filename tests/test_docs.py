"""The manual covers every command, and its links lead somewhere."""

import re
from pathlib import Path

import click
from click.testing import CliRunner

from enfilade.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def commands(group=main, before=""):
    for name, command in group.commands.items():
        yield before + name, command
        if isinstance(command, click.Group):
            yield from commands(command, f"{before}{name} ")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """Those that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (anchor and anchor not in anchors(target))


def test_the_list_of_commands_names_each_one_and_no_other():
    table = prose(ROOT / "docs" / "commands.md").split("\n## Every command")[1].split("\n## ")[0]
    cells = " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE))
    runnable = {name for name, command in commands() if not isinstance(command, click.Group)}
    assert set(re.findall(r"`(.+?)`", cells)) == runnable


def test_each_help_text_has_an_example_of_its_own_command():
    assert [name for name, command in commands() if f"  enfilade {name}" not in (command.help or "")] == []


def test_no_summary_is_cut_short_in_a_list_of_commands():
    groups = [[], *(name.split() for name, command in commands() if isinstance(command, click.Group))]
    helps = [CliRunner().invoke(main, [*group, "--help"], terminal_width=78).output for group in groups]
    assert [line for text in helps for line in text.splitlines()[1:] if line.endswith("...")] == []


def test_relative_links_and_their_anchors_exist():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if is_broken(page, link)] == []
