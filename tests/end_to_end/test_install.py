"""The Debian packages and FetchContent, used from outside the checkout."""

import csv
import json
import os
import shutil
import subprocess

import pytest

# Trying a and seeing the safe shut leaves it 0.1 against 0.5; b then opens it with 5/6 * 0.8.
SAFE = ["right a 0.500, open 0.400", "right a 0.167, open 0.000", "right a 0.167, open 0.667"]


def output(*words, cwd):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(project, folder, *options):
    output("cmake", "-S", project, "-B", "build", "-G", "Ninja", *options, cwd=folder)
    output("cmake", "--build", "build", cwd=folder)
    assert [line[25:] for line in output("build/track_safe", cwd=folder).splitlines()] == SAFE


@pytest.fixture(scope="module")
def unpacked(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "--config", binary.parent / "CPackConfig.cmake", cwd=folder)
    for package in folder.glob("*.deb"):
        output("dpkg-deb", "--extract", package, ".", cwd=folder)
    return folder / "usr"


def test_the_package_names_what_it_needs(unpacked):
    (package,) = unpacked.parent.glob("lpf_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends", cwd=unpacked)
    assert all(name in depends for name in ("libtbb", "wordnet-base", "link-grammar-dictionaries-en"))
    assert "lpf filter" in (unpacked / "share/man/man1/lpf.1").read_text()
    assert "complete " in (unpacked / "share/bash-completion/completions/lpf").read_text()


def test_the_packaged_program_runs_its_examples(unpacked, tmp_path):
    program, configs = unpacked / "bin/lpf", unpacked / "share/lpf/configs"
    output(program, "run", configs / "talk.json", "--set", "trials=1", cwd=tmp_path)
    assert len(output(program, "export", "results/talk.h5", cwd=tmp_path).splitlines()) == 1 + 3 * 3 * 4 * 5
    asked = output(program, "ask", configs / "stories/morning.txt", "Where is John?", "--json", cwd=tmp_path)
    assert json.loads(asked)["questions"][0]["answers"][0]["answer"] == "work"


def test_a_method_and_a_family_are_added_to_the_packaged_runner(unpacked, tmp_path):
    examples = unpacked / "share/doc/lpf/docs/examples"
    build(examples / "installed", tmp_path, f"-DCMAKE_PREFIX_PATH={unpacked}")
    output("build/my_lpf", "run", examples / "coins.json", "--set", "particles=5000", cwd=tmp_path)
    rows = csv.DictReader(output("build/my_lpf", "export", "results/coins.h5", cwd=tmp_path).splitlines())
    errors = [float(row["max_error"]) for row in rows if row["method"] == "weighting"]
    assert len(errors) == 2 * 20
    assert max(errors) < 0.15


@pytest.mark.skipif(os.environ.get("CI") != "true", reason="builds the library again; set CI=true")
def test_the_library_is_fetched_from_git(root, tmp_path):
    origin = tmp_path / "origin"
    shutil.copytree(root / "filters", origin / "filters")
    shutil.copy(root / "CMakeLists.txt", origin)
    output("git", "init", "--initial-branch=main", cwd=origin)
    output("git", "add", ".", cwd=origin)
    output("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy the sources", cwd=origin)
    build(root / "docs/examples/fetched", tmp_path, f"-DLPF_URL={origin.as_uri()}")
