"""Options as people type them, and lpf check."""

import pytest

DOMAIN = """(define (domain d) (:predicates (lit ?l))
  (:action press :parameters (?l - lamp) :effect (lit ?l)) (:action reset :parameters (?l - lmap)))"""
PROBLEM = "(define (problem p) (:objects a b - lamp) (:init (unknown (lit a))))"


@pytest.fixture(autouse=True)
def model(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "both.pddl").write_text(DOMAIN + PROBLEM)


@pytest.mark.parametrize("steps", ["10", "010", "1e1"])
def test_counts_are_decimal(lpf, steps):
    assert lpf("simulate", "both.pddl", "--steps", steps).stdout.count("(press") == 10


@pytest.mark.parametrize(
    ("option", "value"),
    [("--seed", "-1"), ("--seed", "1.5"), ("--seed", "9" * 30), ("--accuracy", "nan"), ("--accuracy", "0,9")],
)
def test_a_bad_number_is_named(lpf, option, value):
    assert f"'{value}'" in lpf("simulate", "both.pddl", "--steps=1", f"{option}={value}", status=2).stderr


def test_misspelt_commands_and_options_get_a_suggestion(lpf):
    assert "did you mean 'simulate'?" in lpf("simulte", status=2).stderr
    assert "did you mean '--steps'?" in lpf("simulate", "both.pddl", "--setps", "1", status=2).stderr


@pytest.mark.parametrize(
    ("files", "piped"), [(["-"], DOMAIN + PROBLEM), (["domain.pddl", "-"], PROBLEM), (["both.pddl"], "")]
)
def test_check_summarises_a_model_however_it_arrives(lpf, files, piped):
    summary = " ".join(lpf("check", *files, stdin=piped).stdout.split())
    assert "objects 2 a b facts 0 uncertain 1 constraints 0 empty types 1 lmap" in summary


def test_check_reads_the_trace(lpf):
    assert "actions 2 fluents 2" in " ".join(
        lpf("check", "both.pddl", "-", stdin="(press a) (press b)").stdout.split()
    )
    assert lpf("check", "both.pddl", "-", stdin="(press c)", status=2).stderr.startswith("<stdin>:1:8: ")
