"""`lpf track`, with the shipped weights and with weights learned from labelled stories."""

import json

import pytest
from labelled_stories import write_labelled

ENTITIES = ["water", "vapor; water vapor", "cloud"]


@pytest.fixture
def rain(root):
    return root / "configs" / "processes" / "rain.txt"


def track(lpf, story, *words, **options):
    entities = json.loads(lpf("track", story, "--json", *words, **options).stdout)["entities"]
    return {
        name: [(state["location"] or "?") if state["exists"] else "-" for state in states]
        for name, states in entities.items()
    }


def test_follows_water_into_a_cloud(lpf, rain):
    assert track(lpf, rain, "--entity", *ENTITIES) == {
        "water": ["ocean", "ocean", "-", "-", "-", "-"],
        "vapor; water vapor": ["-", "-", "ocean", "sky", "-", "-"],
        "cloud": ["-", "-", "-", "-", "sky", "mountain"],
    }


def test_repeated_options_windows_line_ends_and_a_sampler_give_the_same(lpf, tmp_path, rain):
    (tmp_path / "saved.txt").write_bytes(b"\xef\xbb\xbf" + rain.read_bytes().replace(b"\n", b"\r\n\r\n"))
    repeated = [word for name in ENTITIES for word in ("--entity", name)]
    clean = track(lpf, rain, "--entity", *ENTITIES)
    assert track(lpf, "saved.txt", "--lines", *repeated) == clean
    assert track(lpf, rain, "--method", "smc", *repeated) == clean


def test_with_lines_a_line_is_one_step_however_it_is_punctuated(lpf):
    story = "Put the seed in a pot. Press it down.\nthe seed sprouts\n"
    assert len(track(lpf, "-", "--lines", "--entity", "seed", stdin=story)["seed"]) == 3
    assert len(track(lpf, "-", "--entity", "seed", stdin=story)["seed"]) == 4


def test_the_emitted_model_gives_the_same_answer_to_filter(lpf, rain):
    lpf("track", rain, "--entity", *ENTITIES, "--emit", "out")
    files = ["out/domain.pddl", "out/problem.pddl", "out/trace.plan"]
    marginals = json.loads(lpf("filter", *files, "--method", "exact", "--json").stdout)["marginals"]
    assert marginals["(at cloud mountain)"] > 0.5 > marginals["(present water)"]


def test_odd_names_stay_names(lpf):
    names = ["CO2 (gas)", '"and"', "?x", "é", "3", "somewhere"]
    assert list(track(lpf, "-", "--entity", *names, stdin="The CO2 leaves the cell.")) == names


def test_says_what_it_did_not_understand_or_find(lpf):
    messages = lpf("track", "-", "--entity", "magma", stdin="The rain falls.\nThe red roof.").stderr
    assert "<stdin>:2:1: no statement was found" in messages
    assert "never mentions 'magma'" in messages


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b" \n", "no sentence"), (b"\0\1", "binary"), (b"It rains. " * 201, "limit"), (b"x " * 10**6, "limit")],
    ids=["empty", "binary", "long", "huge"],
)
def test_bad_stories_are_refused(lpf, tmp_path, content, cause):
    (tmp_path / "story.txt").write_bytes(content)
    assert cause in lpf("track", "story.txt", "--entity", "rain", status=2).stderr


@pytest.fixture
def labelled(tmp_path):
    return write_labelled(tmp_path / "labelled")


def test_learned_weights_replace_the_shipped_ones(lpf, tmp_path, labelled):
    weights = lpf("learn", "effects", labelled).stdout
    assert "# sleep\talone\t24\t0.00\t1.00\t0.00\t0.00\n" in weights
    (tmp_path / "weights.tsv").write_text(weights)
    story = "The goat eats. The goat sleeps in the shed."
    assert track(lpf, "-", "--entity", "goat", "--outcomes", "weights.tsv", stdin=story) == {
        "goat": ["-", "-", "shed"]
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0\t3\tcat\tNONE\t-\t-", "answers.tsv:49:3: process '0' has no step '3'"),
        ("0\t1\tbat\tNONE\t-\t-", "no row for 'bat' at step 2"),
        ("0 1 cat NONE - -", "answers.tsv:49:1: expected 6 fields"),
    ],
)
def test_faulty_labels_are_named(lpf, labelled, row, message):
    with (labelled / "answers.tsv").open("a") as answers:
        answers.write(row)
    assert message in lpf("learn", "effects", labelled, status=2).stderr
