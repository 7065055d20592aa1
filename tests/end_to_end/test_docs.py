"""The manual's commands work, and the built-in help agrees with the program."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import ROOT

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])


def commands_of(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("page", filter(commands_of, PAGES), ids=lambda page: page.name)
def test_commands_of_a_page_run_in_order(page, binary, tmp_path):
    for folder in ("configs", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "build").symlink_to(binary.parent)
    environment = {**os.environ, "HOME": str(tmp_path), "PATH": f"{binary.parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", commands_of(page)],
        cwd=tmp_path,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def subcommands(lpf, *group):
    listing = re.search(r"^subcommands:\n(.*?)(\n\n|\Z)", lpf(*group, "--help").stdout, re.I | re.M | re.S)
    for name in re.findall(r"^  (\S+)", listing[1] if listing else "", re.MULTILINE):
        yield (*group, name)
        yield from subcommands(lpf, *group, name)


def test_each_command_has_an_example_and_is_in_the_man_page(lpf, tmp_path):
    (tmp_path / "lpf.1").write_text(lpf("--man-page").stdout)
    shown = subprocess.run(["man", "--warnings", "-l", tmp_path / "lpf.1"], capture_output=True, text=True)
    assert (shown.returncode, shown.stderr) == (0, "")
    commands = list(subcommands(lpf))
    assert {("filter",), ("learn", "effects")} <= set(commands)
    for words in commands:
        example = lpf(*words, "--help").stdout.partition("Example:\n")[2]
        assert f"lpf {' '.join(words)} " in example
        assert " ".join(example.split()) in " ".join(shown.stdout.split())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("si", ["simulate"]),
        ("learn e", ["effects"]),
        ("filter domain.pddl --me", ["--method", "--memory-limit"]),
        ("filter --method sm", ["smc"]),
        ("simulate --ste", ["--steps"]),
        ("filter d", []),  # bash then offers files
    ],
)
def test_completion(lpf, typed, offered):
    ask = f'COMP_WORDS=(lpf {typed}); COMP_CWORD={len(typed.split())}; _lpf; echo "${{COMPREPLY[@]}}"'
    assert (
        subprocess.check_output(["bash", "-c", lpf("--completion").stdout + ask], text=True).split()
        == offered
    )
