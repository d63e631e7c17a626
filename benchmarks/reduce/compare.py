"""Counts test runs of `jriffle reduce` and of picire. Usage: compare.py JRIFFLE CHECKOUT SCRATCH"""

import itertools
import json
import math
import random
import subprocess
import sys
from pathlib import Path

from picire import DD, ConfigCache, Outcome
from picire.config_iterators import backward, forward, skip
from picire.config_splitters import BalancedSplit, ZellerSplit

JRIFFLE, ROOT, WORK = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
ORDERS = [(skip, False), (forward, True), (forward, False), (backward, True), (backward, False)]
SETTINGS = list(itertools.product(ORDERS, [forward, backward], [ZellerSplit, BalancedSplit]))


def picire(lines, fails):
    """(fewest runs, fewest without its re-checks of each intermediate result, lines left by the latter)"""
    fewest, best = math.inf, (math.inf, None)
    for (subsets, subset_first), complements, split in SETTINGS:
        runs = []

        def test(config, name):
            runs.append("assert" not in name or not runs)
            if len(runs) > fewest and sum(runs) > best[0]:
                raise TimeoutError
            return Outcome.FAIL if fails([lines[i] for i in config]) else Outcome.PASS

        reducer = DD(test, split=split(2), cache=ConfigCache(), subset_first=subset_first,
                     subset_iterator=subsets, complement_iterator=complements)
        try:
            left = reducer(list(range(len(lines))))
        except TimeoutError:  # already worse than the best
            continue
        fewest, best = min(fewest, len(runs)), min(best, (sum(runs), len(left)))
    return fewest, *best


def jriffle(lines, command):
    """(runs, lines left)"""
    (WORK / "input").write_text("".join(lines), encoding="utf-8")
    done = subprocess.run([JRIFFLE, "reduce", "--format", "json", WORK / "input", "--", *command],
                          check=True, capture_output=True)
    report = json.loads(done.stdout)
    return report["runs"], len(Path(report["output"]).read_bytes().splitlines())


def needing(count, needed):
    lines = [f"{n}\n" for n in range(1, count + 1)]
    wanted = {f"{n}\n" for n in needed}
    (WORK / "needed").write_text("".join(wanted))
    script = f'test "$(grep -cxFf "$2" "$1")" = {len(wanted)}'
    return jriffle(lines, ["sh", "-c", script, "sh", "{}", WORK / "needed"]) + picire(lines, wanted.issubset)


def parsing(file, module, parse, word):
    """The file must still parse, and hold `word`."""
    lines = (ROOT / file).read_text(encoding="utf-8").splitlines(keepends=True)
    code = f"import {module}; {parse}; assert {word!r} in text"

    def fails(some):
        try:
            exec(code, {"text": "".join(some)})
        except Exception:
            return False
        return True

    read = "import sys; text = open(sys.argv[1], encoding='utf-8').read(); "
    return jriffle(lines, [sys.executable, "-IS", "-c", read + code, "{}"]) + picire(lines, fails)


def row(name, results):
    runs, left, their_runs, bare, their_left = (sum(column) / len(results) for column in zip(*results))
    print(f"| {name} | {runs:.0f} | {their_runs:.0f} | {bare:.0f} | {left:.0f} / {their_left:.0f} |", flush=True)


def clusters(rng):
    return [start + i for start in rng.sample(range(1, 1000, 10), 3) for i in range(8)]


print("| needed | jriffle | picire | picire without re-checks | lines left |\n|---|--:|--:|--:|--:|")
for needed in [137], [137, 802], [5, 137, 400, 401, 802]:
    row(f"{', '.join(map(str, needed))} of 1,000 lines", [needing(1000, needed)])
seeds = range(3)
for size in 1, 3, 10, 30:
    row(f"{size} random of 1,000", [needing(1000, random.Random(s).sample(range(1, 1001), size)) for s in seeds])
row("3 clusters of 8 in 1,000", [needing(1000, clusters(random.Random(s))) for s in seeds])
row("50 random of 100", [needing(100, random.Random(s).sample(range(1, 101), 50)) for s in seeds])
row("all of 100", [needing(100, range(1, 101))])
XML = "pyexpat", "pyexpat.ParserCreate().Parse(text, True)"
row("`orders.xml` parses and names `cups`", [parsing("examples/reduce/orders.xml", *XML, "cups")])
row("the testkit's POM parses and has `-Werror`", [parsing("testkit-java/pom.xml", *XML, "-Werror")])
