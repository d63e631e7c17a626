"""Counts the labels in seeded samples of the sites that `jriffle nulls --all --format json` gives on stdin.

Usage: precision.py SUBJECT BAND:SIZE...
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

SEED = 41


def main(subject: str, wanted: list[str]) -> None:
    lines = Path(__file__).with_name("labels.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    labels = {(site, callee): label for name, site, callee, label, _ in rows if name == subject}
    listed: list[tuple[str, str]] = []
    held_back: list[tuple[str, str]] = []
    for it in json.load(sys.stdin)["sites"]:
        (held_back if it["unlikely"] else listed).append((f"{it['class']}#{it['method']}:{it['line']}", it["callee"]))
    bands = {"listed": listed, "first": listed[:10], "later": listed[10:], "held-back": held_back}
    for band, size in (word.split(":") for word in wanted):
        sites = bands[band]
        sample = random.Random(SEED).sample(sites, min(int(size), len(sites)))
        counts = Counter(map(labels.get, sample))
        print(f"{subject}, {band}: of {len(sample)} of the {len(sites)} sites, {counts['yes']} can receive null and {counts['no']} cannot")
        for site, callee in (it for it in sample if it not in labels):
            print(f"no label: {subject}\t{site}\t{callee}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
