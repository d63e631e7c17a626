"""Copies the Hadoop jars of a folder, each time under another package, so that no class is a duplicate."""

import sys
import zipfile
from pathlib import Path


def relocate(jar: Path, copy: Path, package: bytes) -> None:
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            if name.endswith(".class"):
                target.writestr(name, source.read(name).replace(b"apache/hadoop/", package))


def main(copies: int, source: Path, target: Path) -> None:
    target.mkdir()
    for number in range(copies):
        for jar in sorted(source.glob("*.jar")):
            # A name of the same length keeps the class file valid.
            relocate(jar, target / f"{number}-{jar.name}", b"apache/had%03d/" % number)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]))
