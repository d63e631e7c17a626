"""Finds reported faults in the lists of `jriffle nulls`.

Usage: reported.py JRIFFLE MAVEN_JAR FAULTS_CSV
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Site = dict[str, Any]


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def place(fault: dict[str, str], sites: list[Site]) -> int | None:
    # A site names an implementation of the callee, so its class may differ.
    def key(site: Site) -> tuple[str, ...]:
        return site["class"], site["method"], str(site["line"]), site["callee"].split("#")[1]

    return next((at for at, it in enumerate(sites, 1) if key(it) == key(fault)), None)


def main(jriffle: str, maven_jar: str, faults_csv: str) -> None:
    with Path(faults_csv).open() as file:
        faults = list(csv.DictReader(file))
    cuts: dict[str, list[tuple[int, int | None]]] = {}
    for fault in faults:
        jars = [output(maven_jar, it).strip() for it in fault["artifacts"].split()]
        every = json.loads(output(jriffle, "nulls", "--all", "--format", "json", *jars))["sites"]
        listed = [it for it in every if not it["unlikely"]]
        print(
            f"{fault['report']}: place {place(fault, listed) or 'none'} of {len(listed)};",
            f"with --all, {place(fault, every) or 'none'} of {len(every)}",
        )
        lists = {"first 10": listed[:10], "first 25": listed[:25], "default": listed, "--all": every}
        for name, sites in lists.items():
            cuts.setdefault(name, []).append((len(sites), place(fault, sites)))
    for name, results in cuts.items():
        found = sum(at is not None for _, at in results)
        print(f"{name}: {found} of the {len(faults)} faults, in {sum(size for size, _ in results)} sites")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3])
