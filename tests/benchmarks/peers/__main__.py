"""Times lpf against pyAgrum, ProbLog and particles on the same instances, one thread each.

sections (all by default):
  exact  against pyAgrum's junction tree, variable elimination and tensors eliminated in time order,
         and ProbLog's two compilers; the answers must agree
  smc    against hand-vectorised bootstrap filters in particles, with 100,000 particles
  auto   time to a largest marginal error of 0.02, against the best of all those peers. Each sampler
         doubles its particles until two seeds of three get there, and one run at that size is timed.
         It is given up once its error shows that it would need three times the cap.

Instances are safe-COMBINATIONSxSTEPS, briefcase-ITEMSxROOMSxSTEPS and random-FLUENTSxSTEPS.
A ratio is the peer's time over lpf's; in `auto`, the cap stands in when no peer gets there.
Columns with * also admit a sampler worked out for the briefcase alone, which draws only the case's path
and keeps each item exact. With many paths it is also the reference where no peer is exact.

A peer's time is CPU time for building its model and inference, without imports or reading files.
lpf's is the `seconds` it reports, or its process's CPU time if less. Short runs count their best of
five. Each run may use 4 GB, and an engine skips sizes that outgrow one it failed on.

$LPF names the binary (default build/lpf). Tables go to standard output, progress to standard error.
The status is 1 if answers disagree or lpf leaves an instance unsolved.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from . import sections
from .bench import Bench
from .families import generate
from .instances import Instance, read

# Within a family smaller sizes come first, so that a failure spares the larger ones.
SIZES = {
    "exact": {
        "safe": "300x600 1000x200 4000x100",
        "briefcase": "3x3x200 4x4x100 6x4x200 8x4x40 10x5x25 14x6x30 20x8x50",
        "random": "10x50 14x30 16x80 20x50 40x12 60x10",
    },
    "smc": {
        "safe": "300x600 1000x200",
        "briefcase": "3x3x200 10x5x50 14x6x100 20x8x50",
        "random": "10x50 16x80 20x50 40x12",
    },
    "auto": {"briefcase": "6x4x200 10x5x50 10x5x200 20x8x50 20x8x200", "random": "20x50 26x50"},
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/peers", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="exact, smc or auto")
    add("--only", type=re.compile, default="", metavar="REGEX", help="run the instances whose names match")
    add("--seed", type=int, default=1, help="of the generated instances (default 1)")
    add(
        "--cases",
        type=Path,
        metavar="FOLDER",
        help="in auto, use this folder's briefcase-* and random-* "
        "instances rather than generated ones; each has its answer as `marginals` in case.json",
    )
    add("--cap", type=float, default=60, metavar="SECONDS", help="for one run in smc and auto (default 60)")
    add("--exact-cap", type=float, default=20, metavar="SECONDS", help="for one run in exact (default 20)")
    add(
        "--patience",
        type=float,
        default=1,
        metavar="SECONDS",
        help="stop an exact peer after this long if another has finished sooner (default 1)",
    )
    add("--cache", type=Path, metavar="FILE", help="keep peers' results in this JSON file, and reuse them")
    add("--instances", type=Path, metavar="FOLDER", help="keep the generated instances' files here")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SIZES.keys():
        parser.error(f"no section is called {unknown.pop()}")
    if arguments.cases and not arguments.cases.is_dir():
        parser.error(f"{arguments.cases} is not a folder")
    if min(arguments.cap, arguments.exact_cap, arguments.patience) <= 0:
        parser.error("times must be above 0")
    if not shutil.which(os.environ["LPF"]):
        parser.error(f"cannot run {os.environ['LPF']}: build lpf, or set LPF")
    return arguments


def instances_for(section: str, arguments: argparse.Namespace, scratch: Path) -> list[Instance]:
    if section == "auto" and arguments.cases:
        pattern = r"briefcase-\d+x\d+x\d+|random-\d+x\d+"
        folders = [folder for folder in arguments.cases.iterdir() if re.fullmatch(pattern, folder.name)]
        cases = [read(folder) for folder in folders if arguments.only.search(folder.name)]
        return sorted(cases, key=lambda case: (case.family, case.sizes))
    names = [f"{family}-{size}" for family, sizes in SIZES[section].items() for size in sizes.split()]
    parent = arguments.instances or scratch
    return [read(generate(name, arguments.seed, parent)) for name in names if arguments.only.search(name)]


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.cache, arguments.patience)
    peers = ", ".join(f"{name} {version(name)}" for name in ("pyAgrum", "ProbLog", "particles"))
    print(f"{peers}; seed {arguments.seed}")
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        tempfile.tempdir = scratch  # so that a stopped peer's files are removed too
        for section in arguments.sections or SIZES:
            instances = instances_for(section, arguments, Path(scratch))
            if not instances:
                print(f"No instance matches in {section}.", file=sys.stderr)
            elif section == "exact":
                faults += sections.exact(bench, instances, arguments.exact_cap)
            elif section == "smc":
                sections.smc(bench, instances, arguments.cap)
            else:
                faults += sections.auto(bench, instances, arguments.cap)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
