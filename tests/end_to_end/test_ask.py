"""`lpf ask`"""

import json
import subprocess

import pytest

STORY = "Ann took the saw and walked to the shed. She didn't go home.\nShe gave the saw to Mr. Bell.\n"


@pytest.fixture
def stories(root, binary):
    if b"ask" not in subprocess.run([binary, "--help"], capture_output=True).stdout.split():
        pytest.skip("built without text")
    return root / "configs" / "stories"


@pytest.fixture
def ask(lpf, stories):
    def run(story, *words, stdin=None):
        result = json.loads(lpf("ask", story, *words, "--json", stdin=stdin).stdout)
        return [(q["answers"][0]["answer"], q["answers"][0]["probability"]) for q in result["questions"]]

    return run


def test_the_morning_story(lpf, stories):
    assert lpf("ask", stories / "morning.txt", "Where is John?").stdout == "Where is John?\n  1.00  work\n"


@pytest.mark.parametrize("method", ["auto", "exact", "paths", "smc", "scai", "sr-actions", "s-actions"])
def test_every_method_answers_alike(ask, stories, method):
    found = ask(stories / "morning.txt", "Is the light on?", "Where did John wake up?", "--method", method)
    assert found == [("yes", pytest.approx(0.7, abs=0.04)), ("bedroom", pytest.approx(1, abs=0.04))]


def test_explain_shows_priors_and_filled_actions(lpf, stories):
    shown = lpf("ask", stories / "shower.txt", "Where is John?", "--explain").stdout
    assert "(at john bedroom)" in shown
    assert "; John took a shower.\n(go john bathroom)  ; filled in\n" in shown


def test_the_emitted_model_gives_the_same_number(lpf, ask, stories):
    formula = "(and (on light) (not (hungry john)))"
    [(_, asked)] = ask(stories / "morning.txt", formula, "--emit", "model")
    files = ["model/domain.pddl", "model/problem.pddl", "model/trace.plan"]
    filtered = json.loads(lpf("filter", *files, "--query", formula, "--json").stdout)
    assert asked == pytest.approx(0.7 * 0.96)
    assert filtered["queries"][0]["probability"] == pytest.approx(asked)


def test_odd_names_stay_text_in_the_emitted_model(lpf, stories):
    story = "Zoë (x;y) went to the caf;é)). O'Neil took the ?box and the (not)."
    lpf("ask", "-", "Where is Zoë?", "--emit", "model", stdin=story)
    lpf("filter", "model/domain.pddl", "model/problem.pddl", "model/trace.plan")


def test_the_installation_help_desk(ask, stories):
    questions = ["Why did I get error message 1?", "How do I install Notes?"]
    assert ask(stories / "notes.txt", *questions, "--domain", stories / "notes.pddl") == [
        ("already installed notes", pytest.approx(1)),
        ("uninstall notes, run setup", pytest.approx(0.95)),  # unless the disk is full
    ]


def test_the_printer_help_desk(ask, stories):
    questions = ["Why is the light blinking?", "What should I do?"]
    assert ask(stories / "printer.txt", *questions, "--domain", stories / "printer.pddl") == [
        ("paper jam", pytest.approx(1)),
        ("switch off printer, clear jam, switch on printer, send report", pytest.approx(0.95)),
    ]


def test_a_bayes_net_is_a_prior(ask, tmp_path):
    (tmp_path / "net.bif").write_text(
        "network n {}\n"
        "variable hungry__ann { type discrete [2] { yes, no }; }\n"
        "variable hungry__bob { type discrete [2] { yes, no }; }\n"
        "probability (hungry__ann) { table 0.5, 0.5; }\n"
        "probability (hungry__bob | hungry__ann) { (yes) 0.9, 0.1; (no) 0.2, 0.8; }\n"
    )
    found = ask("-", "Is Bob hungry?", "--prior", "net.bif", stdin="Bob went home. Ann is hungry.")
    assert found == [("yes", pytest.approx(0.9))]


def test_verbnet_adds_verbs(lpf, ask, tmp_path):
    (tmp_path / "verbs").mkdir()
    (tmp_path / "verbs" / "get.xml").write_text(
        '<VNCLASS ID="get-13.5.1"><MEMBERS><MEMBER name="wangle"/></MEMBERS></VNCLASS>'
    )
    words = ["-", "Who has the ticket?"]
    assert ask(*words, stdin="Ann wangled a ticket.")[0][0] == "nobody"
    assert ask(*words, "--verbnet", "verbs", stdin="Ann wangled a ticket.")[0][0] == "Ann"


def test_the_commonsense_can_be_replaced(ask, tmp_path):
    (tmp_path / "own.pddl").write_text(
        "(define (domain own) (:predicates (loud ?x)) (:action ring :parameters (?theme) :effect"
        " (probabilistic 0.8 (loud ?theme))))"
    )
    found = ask("-", "Is the bell loud?", "--commonsense", "own.pddl", stdin="Ann rang the bell.")
    assert found == [("yes", pytest.approx(0.8))]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + STORY.replace("\n", "\r\n"),
        f"\x1b[1;31m{STORY}\x1b[0m\x1b[",
        STORY.replace("'", "\u2019").replace(" ", "\u00a0", 2),
        STORY.replace(" to ", "\nto  "),
        "1. Ann took the saw and walked to the shed\n2. She gave the saw to Mr. Bell",
    ],
)
def test_stories_as_people_save_them(ask, text):
    assert [a for a, _ in ask("-", "where is the saw", "Who has the saw?", stdin=text)] == ["shed", "Mr Bell"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (b"\x89PNG\0\0", "NUL"),
        (b"Ann went home. " * 10_000, "past the limit"),
        (b"!!! ???", "no sentence"),
    ],
    ids=["empty", "binary", "huge", "noise"],
)
def test_bad_stories_are_refused(lpf, stories, tmp_path, content, message):
    (tmp_path / "story.txt").write_bytes(content)
    error = lpf("ask", "story.txt", "Where is Ann?", status=2).stderr
    assert error.startswith("story.txt:") and message in error


def test_unanswerable_questions_say_why(lpf, stories):
    story = stories / "morning.txt"
    assert "does not mention 'Mary'" in lpf("ask", story, "Where is Mary?", status=2).stderr
    assert "not understood" in lpf("ask", story, "Bananas?", status=2).stderr
    assert "unknown predicate 'flying'" in lpf("ask", story, "(flying john)", status=2).stderr
    assert "work" in lpf("ask", story, "Where is Mary?", "Where is John?", status=1).stdout


def test_a_sentence_that_was_not_understood_is_reported(lpf, stories):
    done = lpf("ask", "-", "Where is Ann?", stdin="Ann went home.\nOf the the.")
    assert ":2:1: not understood" in done.stderr


def test_a_fault_in_a_domain_names_its_place(lpf, stories, tmp_path):
    (tmp_path / "own.pddl").write_text("(define (lexicon own)\n  (:frame zap ((destory ?theme))))")
    error = lpf("ask", stories / "morning.txt", "Where is John?", "--domain", "own.pddl", status=2).stderr
    assert error.startswith("own.pddl:2:") and "did you mean 'destroy'" in error
