"""Draws a seeded sample of the sites in the JSON on stdin, and counts its labels."""

import json
import random
import sys
from collections import Counter
from pathlib import Path

SEED = 41
SIZE = 40


def main(subject: str) -> None:
    lines = Path(__file__).with_name("labels.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    labels = {(site, callee): label for name, site, callee, label, _ in rows if name == subject}
    sites = json.load(sys.stdin)["sites"]
    sample = random.Random(SEED).sample(sites, min(SIZE, len(sites)))
    counts = Counter(labels.get((f"{it['class']}#{it['method']}:{it['line']}", it["callee"])) for it in sample)
    print(f"{subject}: of {len(sample)} of the {len(sites)} sites, {counts['yes']} can receive null, {counts['no']} cannot, {counts[None]} have no label")


if __name__ == "__main__":
    main(sys.argv[1])
