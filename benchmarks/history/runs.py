"""Usage: runs.py RUNS FOLDER. Writes that many runs of 5,000 tests as Surefire would. Fifty tests are flaky."""

import random
import sys
from datetime import datetime, timedelta
from pathlib import Path

CLASSES, METHODS = 50, 100
PROPERTIES = "".join(f'<property name="property.{at}" value="{"v" * 40}"/>\n' for at in range(50))
TRACE = "".join(f"\tat com.acme.shop.Layer{at}.call(Layer{at}.java:{at})\n" for at in range(40))


def case(name: str, method: int, luck: random.Random) -> str:
    start = f'<testcase name="checksCase{method}" classname="{name}" time="{luck.random():.3f}"'
    if method > 0 or luck.random() > 0.05:
        return f"{start}/>\n"
    failure = f'<failure type="java.lang.AssertionError" message="{luck.randrange(999)} ms late">'
    return f"{start}>{failure}{TRACE}</failure></testcase>\n"


def main(runs: int, folder: Path) -> None:
    luck = random.Random(1)
    for run in range(runs):
        own = folder / f"run-{run:04}"
        own.mkdir(parents=True)
        time = (datetime(2027, 1, 1) + timedelta(hours=run)).isoformat()
        for name in (f"com.acme.shop.Part{at}Test" for at in range(CLASSES)):
            cases = "".join(case(name, method, luck) for method in range(METHODS))
            head = f'<testsuite name="{name}" timestamp="{time}"><properties>{PROPERTIES}</properties>'
            (own / f"TEST-{name}.xml").write_text(f"{head}{cases}</testsuite>\n")


main(int(sys.argv[1]), Path(sys.argv[2]))
