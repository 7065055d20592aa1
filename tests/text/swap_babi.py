"""Copies bAbI files with their names, places, objects and verbs swapped for others.

python3 tests/text/swap_babi.py BABI_FOLDER NEW_FOLDER SEED
"""

import random
import re
import sys
from pathlib import Path

# Each group's words are replaced, one for one, by a sample of the others.
GROUPS = [
    (
        "John,Daniel,Fred,Bill,Jeff,Greg,Brian,Julius,Bernhard,Sumit,Yann,Jason,Antoine",
        "Thaddeus,Kwabena,Mark,Rupert,Ignacio,Wei,Cormac,Bartosz,Drew,Hakim,Leopold,Tenzin,Clive,Ezra,Ulrich",
    ),
    (
        "Mary,Sandra,Julie,Lily,Emily,Gertrude,Jessica,Winona",
        "Ottilie,Xiomara,Daisy,Ngozi,Beatrix,Saoirse,Hilda,Padma,Constance,Marjorie",
    ),
    (
        "bathroom,bedroom,garden,hallway,kitchen,office,cinema,park,school",
        "cellar,attic,library,barn,pantry,museum,harbor,chapel,courtyard,vineyard,arcade,foyer,plaza,quarry",
    ),
    (
        "apple,football,milk,pajamas",
        "lantern,violin,melon,wrench,envelope,compass,scarf,kettle,pebble,trumpet,yogurt",
    ),
    (
        "went,moved,journeyed,travelled",
        "walked,hurried,strolled,ran,wandered,trudged,sauntered,raced,crept,scurried,ambled",
    ),
    ("got,grabbed,took,picked up", "seized,snatched,collected,fetched,lifted,acquired,scooped up,clasped"),
    ("dropped,discarded,left,put down", "released,abandoned,set down,dumped,ditched,laid down"),
    ("handed,passed", "lent,delivered,donated,slipped,tossed"),
]


def draw_table(seed: int) -> dict[str, str]:
    generator = random.Random(seed)
    table: dict[str, str] = {}
    for group, others in GROUPS:
        words = group.split(",")
        table.update(zip(words, generator.sample(others.split(","), len(words)), strict=True))
    # Some tasks write names in lower case.
    return {old.lower(): new.lower() for old, new in table.items()} | table


def main(source: Path, target: Path, seed: int) -> None:
    table = draw_table(seed)
    # "to the left of" is no verb.
    pattern = re.compile(rf"\b({'|'.join(table)})\b(?! of\b)")
    target.mkdir(parents=True, exist_ok=True)
    for path in source.glob("qa*.txt"):
        text = pattern.sub(lambda found: table[found[1]], path.read_text())
        (target / path.name).write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
