# shellcheck shell=bash
# What the scripts that make Maven artifacts share.

fail() {
    echo "error: $1" >&2
    exit 2
}

# project_version ROOT
project_version() {
    sed -n 's/^version = "\(.*\)"/\1/p' "$1/Cargo.toml"
}

# about NAME DESCRIPTION: prints that part of a POM.
about() {
    echo "<name>$1</name>
  <description>$2</description>
  <licenses><license><name>Apache-2.0</name><url>https://www.apache.org/licenses/LICENSE-2.0.txt</url></license></licenses>"
}

# document STEM CLASS_PATH SOURCE_FOLDER...: writes STEM-sources.jar and STEM-javadoc.jar.
document() {
    local stem=$1 class_path=$2 work folder
    shift 2
    work=$(mktemp -d)
    mkdir "$work/sources"
    for folder; do
        cp -R "$folder/." "$work/sources"
    done
    javadoc -J-XX:TieredStopAtLevel=1 -quiet -notimestamp -Xdoclint:none -encoding UTF-8 -classpath "$class_path" \
        -sourcepath "$work/sources" -subpackages dev.jriffle -d "$work/javadoc" >&2
    for folder in sources javadoc; do
        jar cf "$stem-$folder.jar" -C "$work/$folder" .
    done
    rm -rf "$work"
}

# write_checksums FOLDER: puts a .md5 and a .sha1 beside each file, but for signatures.
write_checksums() {
    local file files md5=(md5sum) sha1=(sha1sum)
    command -v md5sum >/dev/null || md5=(md5)
    command -v sha1sum >/dev/null || sha1=(shasum)
    files=$(find "$1" -type f ! -name '*.sha1' ! -name '*.md5' ! -name '*.asc')
    while IFS= read -r file; do
        "${md5[@]}" <"$file" | cut -d' ' -f1 >"$file.md5"
        "${sha1[@]}" <"$file" | cut -d' ' -f1 >"$file.sha1"
    done <<<"$files"
}
