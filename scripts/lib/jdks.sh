# shellcheck shell=bash
# Finds or installs each supported JDK.

# jdk_feature HOME: prints the feature release, such as 8 or 21.
jdk_feature() {
    local version
    [[ -x $1/bin/javac ]] || return 1
    if [[ -f $1/release ]]; then
        version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$1/release")
    else
        version=$("$1/bin/java" -version 2>&1 | sed -n 's/.* version "\([^"]*\)".*/\1/p')
    fi
    version=${version#1.}
    echo "${version%%[!0-9]*}"
}

# Prints folders that may be a JDK home, the preferred ones first.
jdk_candidates() {
    local folder
    [[ -z ${JAVA_HOME:-} ]] || echo "$JAVA_HOME"
    for folder in /usr/lib/jvm /usr/java /opt/java /Library/Java/JavaVirtualMachines \
        "$HOME/.sdkman/candidates/java" "$HOME/.jdks" "$JRIFFLE_DEV_CACHE"; do
        [[ ! -d $folder ]] || find "$folder/" -mindepth 1 -maxdepth 1 | sort
    done
}

# find_jdk FEATURE: prints its home.
find_jdk() {
    local folder home
    while IFS= read -r folder; do
        # A conda prefix has the home in lib/jvm, except for JDK 8.
        for home in "$folder/lib/jvm" "$folder/Contents/Home" "$folder"; do
            if [[ $(jdk_feature "$home") == "$1" ]]; then
                (cd "$home" && pwd -P)
                return
            fi
        done
    done < <(jdk_candidates)
    return 1
}

# use_system_certificates HOME: a JDK from conda-forge then trusts what the distribution's own JDKs trust.
use_system_certificates() {
    local system=/etc/ssl/certs/java/cacerts store
    for store in "$1"/{,jre/}lib/security/cacerts; do
        if [[ -f $system && -f $store && ! -L $store ]]; then ln -sf "$system" "$store"; fi
    done
}

# Exports JRIFFLE_JDK_8 to JRIFFLE_JDK_25, keeping any that is set, and lists the rest in JRIFFLE_MISSING_JDKS.
export_jdks() {
    local feature variable home
    export JRIFFLE_MISSING_JDKS=
    for feature in 8 11 17 21 25; do
        variable=JRIFFLE_JDK_$feature
        [[ -z ${!variable:-} ]] || continue
        if home=$(find_jdk "$feature") ||
            { conda_install "jdk-$feature" "openjdk=$feature" && home=$(find_jdk "$feature"); }; then
            export "$variable=$home"
            [[ $home != "$JRIFFLE_DEV_CACHE"/* ]] || use_system_certificates "$home"
        else
            JRIFFLE_MISSING_JDKS+=" $feature"
        fi
    done
}

report_missing_jdks() {
    [[ -n $JRIFFLE_MISSING_JDKS ]] || return 0
    echo "not tested on JDK$JRIFFLE_MISSING_JDKS: install micromamba, or set JRIFFLE_JDK_<N> to a JDK home" >&2
}
