"""`lpf filter` as users run it."""

import json
import math
import subprocess

import pytest

METHODS = ["auto", "exact", "paths", "smc", "scai", "sr-actions", "s-actions"]


@pytest.fixture
def safe(root):
    return [root / "configs/models/safe" / name for name in ("domain.pddl", "problem.pddl", "trace.plan")]


@pytest.fixture
def briefcase(root):
    return [
        root / "configs/models/briefcase" / name for name in ("domain.pddl", "problem.pddl", "trace.plan")
    ]


# After the first try the combinations weigh 0.5 * 0.2, 0.3 and 0.2. The second opens the safe with
# 0.3 * 0.8, and the handle's reading then weighs that by 0.9 and all the rest by 0.1.
OPEN = 0.24 * 0.9
EVIDENCE = OPEN + 0.36 * 0.1


def test_json_has_the_answer_worked_by_hand(lpf, safe):
    query = "(exists (?c - combination) (and (right ?c) (not (= ?c anniversary))))"
    result = json.loads(lpf("filter", *safe, "--json", "--query", query).stdout)
    assert (result["method"], result["exact"], result["steps"], result["errors"]) == ("auto", True, 3, {})
    assert result["log_evidence"] == pytest.approx(math.log(EVIDENCE))
    assert result["marginals"] == pytest.approx(
        {
            "(open)": OPEN / EVIDENCE,
            "(right birthday)": 0.01 / EVIDENCE,
            "(right anniversary)": 0.222 / EVIDENCE,
            "(right factory-setting)": 0.02 / EVIDENCE,
        }
    )
    assert result["queries"] == [{"query": query, "probability": pytest.approx(0.03 / EVIDENCE), "error": 0}]


def test_table(lpf, safe):
    lines = lpf("filter", *safe).stdout.splitlines()
    assert lines[0] == "Exact after 3 steps (method auto), log evidence -1.37833"
    assert lines[3].split() == ["(open)", "0.857143"]


@pytest.mark.parametrize("method", METHODS)
def test_methods_agree_and_repeat_on_any_number_of_threads(lpf, briefcase, method):
    def run(*words):
        result = json.loads(lpf("filter", *briefcase, "--json", *words).stdout)
        del result["seconds"]
        return result

    results = [run("--method", method, "--particles", 20000, "--threads", threads) for threads in (1, 2, 8)]
    assert results[0] == results[1] == results[2]
    assert results[0]["marginals"] == pytest.approx(run()["marginals"], abs=0.03)
    assert results[0]["exact"] or results[0]["errors"].keys() == results[0]["marginals"].keys()


def test_hindsight(lpf, safe):
    def at(step):
        return json.loads(lpf("filter", *safe, "--json", "--at", step, "--query", "(open)").stdout)

    assert at(0)["marginals"]["(right anniversary)"] == pytest.approx(0.222 / EVIDENCE)
    chances = [at(step)["queries"][0]["probability"] for step in range(4)]
    assert chances == pytest.approx([0, 0, OPEN / EVIDENCE, OPEN / EVIDENCE])
    assert "past the end" in lpf("filter", *safe, "--at", 4, status=2).stderr


def test_explanation_names_outcomes(lpf, safe, briefcase):
    turns = json.loads(lpf("filter", *safe, "--json", "--explain").stdout)["explanation"]
    assert [(turn["step"], turn["outcome"]) for turn in turns] == [
        (1, "(dial-well birthday)"),
        (2, "(dial-well anniversary)"),
    ]
    assert turns[0]["probability"] == pytest.approx(0.8 * 0.242 / EVIDENCE)
    assert "(travel office) -> (arrive office)" in lpf("filter", *briefcase, "--explain").stdout


def test_follow_answers_each_item_before_the_next_arrives(binary, safe):
    command = [binary, "filter", *safe[:2], "-", "--follow"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def tell(text):
            process.stdin.write(text)
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert tell("(dial birthday)\n")["marginals"]["(open)"] == pytest.approx(0.4)
        assert tell("; a comment (\n(pull-handle)\n")["marginals"] == {}
        last = tell("(:observe\n  (not (open)))\n")
        process.stdin.close()
    assert (last["line"], last["marginals"]["(open)"], process.returncode) == (4, 0, 0)


def test_a_bare_reading_of_a_noisy_sensor_is_certain_and_pointed_out(lpf, safe):
    done = lpf("filter", *safe[:2], "-", "--json", stdin="(dial birthday) (pull-handle)\n(:observe (open))")
    assert json.loads(done.stdout)["marginals"]["(open)"] == 1
    assert done.stderr.startswith("<stdin>:2:1: this is taken as certain")
    assert lpf("filter", *safe).stderr == ""


def test_simulate_reads_given_formulas_after_actions_with_no_sensor(lpf, safe):
    words = ["--steps", 20, "--read", "(right birthday)", "--accuracy", 1]
    lines = lpf("simulate", *safe[:2], *words).stdout.splitlines()
    pairs = {("dial" in act, "right" in seen) for act, seen in zip(lines[::2], lines[1::2], strict=True)}
    assert pairs == {(True, True), (False, False)}


@pytest.mark.parametrize("follow", [[], ["--follow"]])
def test_impossible_trace_names_its_first_bad_line(lpf, safe, follow):
    trace = "(:observe (right birthday))\n(dial anniversary)\n(:observe (open))\n(:observe (open))\n"
    done = lpf("filter", *safe[:2], "-", *follow, stdin=trace, status=3)
    assert done.stderr.startswith("<stdin>:3:1: (:observe (open)) has probability 0")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--query", "(opne)"], 2, "<query>:1:2: unknown predicate 'opne'; did you mean 'open'?"),
        (["--method", "exakt"], 2, "did you mean 'exact'?"),
        (["--particles", "-5"], 2, "-5"),
        (["--method", "smc", "--memory-limit", "1K"], 4, "memory limit"),
        (["--method", "smc", "--time-limit", "1e-9"], 4, "time limit"),
    ],
)
def test_refusals(lpf, safe, words, status, message):
    assert message in lpf("filter", *safe, *words, status=status).stderr
