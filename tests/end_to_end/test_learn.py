"""`lpf learn effects` on traces, and `lpf learn locations`."""

import random
import re

import pytest

DOMAIN = """(define (domain lamps) (:types lamp) (:predicates (lit ?l - lamp) (blown ?l - lamp))
  (:action light :parameters (?l - lamp) :precondition (and (not (lit ?l)) (not (blown ?l)))
    :effect (probabilistic 0.7 (lit ?l) 0.2 (blown ?l)))
  (:action reset :parameters (?l - lamp) :effect (and (not (lit ?l)) (not (blown ?l)))))"""
PROBLEM = "(define (problem two) (:domain lamps) (:objects a b - lamp) (:init))"
FILLER = " and so on" * 30 + ". "


@pytest.fixture
def walk(lpf, tmp_path):
    (tmp_path / "d.pddl").write_text(DOMAIN)
    (tmp_path / "p.pddl").write_text(PROBLEM)
    return lpf("simulate", "d.pddl", "p.pddl", "--steps", 10000, "--observe-all").stdout


def chances(domain):
    found = re.search(r"\(probabilistic (\S+) \(lit \?\w+\) (\S+) \(blown \?\w+\)\)", domain)
    assert found, domain
    return [float(number) for number in found.groups()]


def test_a_learned_domain_has_the_true_chances_and_accepts_its_trace(lpf, tmp_path, walk):
    (tmp_path / "walk").write_text(walk)
    learned = lpf("learn", "effects", "walk", "--domain", "d.pddl", "--problem", "p.pddl").stdout
    assert chances(learned) == pytest.approx([0.7, 0.2], abs=0.03)
    assert ":precondition (and (not (lit ?l)) (not (blown ?l)))" in learned
    (tmp_path / "learned.pddl").write_text(learned)
    lpf("filter", "learned.pddl", "p.pddl", "walk")


def test_a_trace_with_gaps_gives_the_same_chances(lpf, walk):
    draw = random.Random(1)
    literal = r"\(not \((lit|blown) \w\)\)|\((lit|blown) \w\)"
    gappy = re.sub(literal, lambda found: found[0] if draw.random() < 0.8 else "", walk)
    assert chances(lpf("learn", "effects", "-", stdin=gappy).stdout) == pytest.approx([0.7, 0.2], abs=0.04)


def test_noisy_readings_alone_are_refused_with_advice(lpf):
    trace = "(:observe (on) 0.9 0.1) (press) (:observe (on) 0.1 0.9)"
    assert "--observe-all" in lpf("learn", "effects", "-", stdin=trace, status=2).stderr


@pytest.fixture
def corpus(tmp_path):
    scenes = (
        ["The bed stood in the bedroom"] * 12
        + ["Beds filled the hospital"] * 4
        + ["The stove warmed the kitchen"] * 8
        + ["She left the kitchen"] * 80
        + ["The bed was seen from the kitchen"] * 13
    )
    (tmp_path / "books").mkdir()
    (tmp_path / "books" / "one.txt").write_text(FILLER + FILLER.join(scenes) + FILLER)
    return "books"


def places(output, name):
    return [row.split("\t")[1] for row in output.splitlines() if row.startswith(name + "\t")]


@pytest.mark.parametrize("measure", ["nearness", "mutual-information", "kl", "correlation"])
def test_a_place_that_is_named_everywhere_does_not_win(lpf, corpus, measure):
    output = lpf("learn", "locations", corpus, "--measure", measure).stdout
    assert places(output, "bed") == ["bedroom", "hospital"]
    assert places(output, "stove") == ["kitchen"]


def test_assertions_give_the_places_and_what_they_lack_is_listed(lpf, tmp_path, corpus):
    (tmp_path / "said").write_text("You can often find a bed in a bedroom\nbed\thotel\n")
    output = lpf("learn", "locations", corpus, "--assertions", "said", "--object", "Beds").stdout
    assert "bed\tbedroom\t0.950\nbed\thotel\t0.050\n" in output
    assert re.findall(r"# missing\t(\w+)\t(\w+)", output) == [("bed", "hospital")]


@pytest.mark.parametrize(("content", "cause"), [(b"", "too small"), (b"\0\1\2", "binary")])
def test_a_useless_corpus_is_refused(lpf, tmp_path, content, cause):
    (tmp_path / "book.txt").write_bytes(content)
    assert cause in lpf("learn", "locations", "book.txt", status=2).stderr
