# shellcheck shell=bash
# The folder for fetched tools and jars, and installing into it from conda-forge.

export JRIFFLE_DEV_CACHE=${JRIFFLE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jriffle-dev}

# conda_install FOLDER SPEC...: fails where there is no micromamba.
conda_install() {
    command -v micromamba >/dev/null || return 1
    echo "installing ${*:2} from conda-forge into $JRIFFLE_DEV_CACHE/$1" >&2
    mkdir -p "$JRIFFLE_DEV_CACHE" &&
        micromamba create --quiet --yes --prefix "$JRIFFLE_DEV_CACHE/$1" \
            --override-channels --channel conda-forge "${@:2}" >&2
}

# need_tool PROGRAM PACKAGE: puts PROGRAM on the PATH, installing it if need be.
need_tool() {
    command -v "$1" >/dev/null && return
    [[ -x $JRIFFLE_DEV_CACHE/$2/bin/$1 ]] || conda_install "$2" "$2" || return 1
    # Last, so that the package's own dependencies, such as a JDK, hide nothing.
    export PATH=$PATH:$JRIFFLE_DEV_CACHE/$2/bin
}
