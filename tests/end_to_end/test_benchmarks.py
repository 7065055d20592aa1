"""`lpf run` on labelled text, with tiny data sets in the layouts of ProPara and bAbI."""

import csv
import io

import pytest
from labelled_stories import write_labelled

STORIES = """1 Ann went to the kitchen.
2 Bob walked to the garden.
3 Where is Ann?\tkitchen\t1
4 Where is Bob?\t{}\t2
"""


def rows(lpf, path):
    return list(csv.DictReader(io.StringIO(lpf("export", path).stdout)))


@pytest.fixture
def propara(root, tmp_path):
    write_labelled(tmp_path / "data/train")
    write_labelled(tmp_path / "data/dev", place="shed")
    return ["run", root / "configs" / "propara.json", "--set", "data=data", "--set", "folds=3"]


def test_processes_are_cross_validated_and_then_scored_on_other_labels(lpf, propara):
    assert "all folds" in lpf(*propara).stdout
    scores = {row["split"]: (row["processes"], float(row["f1"])) for row in rows(lpf, "results/propara.h5")}
    assert list(scores) == ["fold 1", "fold 2", "fold 3", "all folds", "dev"]
    assert scores["fold 2"] == ("8", pytest.approx(1))
    assert scores["all folds"] == scores["dev"] == ("24", pytest.approx(1))


def test_the_numbers_do_not_depend_on_threads_and_earlier_results_are_kept(lpf, propara):
    sampled = [*propara, "--set", "method=smc", "--set", "particles=100", "--out", "a.h5"]
    lpf(*sampled, "--threads", 1)
    assert "a.1.h5" in lpf(*sampled, "--threads", 4).stderr
    first, second = ([row | {"seconds": ""} for row in rows(lpf, name)] for name in ("a.1.h5", "a.h5"))
    assert first == second


def test_questions_are_scored_by_task_and_in_the_mean(lpf, root, tmp_path):
    (tmp_path / "qa10_half.txt").write_text(STORIES.format("cellar"))
    (tmp_path / "qa2_all.txt").write_text(STORIES.format("garden") * 2)
    (tmp_path / "LICENSE.txt").write_text("Not a task.")
    lpf("run", root / "configs" / "babi.json", "--set", "data=.")
    scores = [(row["task"], row["questions"], float(row["accuracy"])) for row in rows(lpf, "results/babi.h5")]
    assert scores == [("qa2_all", "4", 1), ("qa10_half", "2", 0.5), ("mean", "6", 0.75)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--set", "data=nowhere"], "--set data=FOLDER"),
        (["--set", "folds=25"], "'folds' must be"),
        (["--set", "fold=2"], "did you mean 'folds'"),
        (["--set", "benchmark=squad"], "unknown benchmark 'squad'"),
        (["--shard", "0/2"], "runs whole"),
        (["--out", "data/dev/answers.tsv"], "answers.tsv"),
    ],
)
def test_a_faulty_experiment_is_refused_and_writes_nothing(lpf, tmp_path, propara, words, message):
    assert message in lpf(*propara, *words, status=2).stderr
    assert not list(tmp_path.rglob("*.h5"))
    assert (tmp_path / "data/dev/answers.tsv").read_text().startswith("0\t1\tcat")
