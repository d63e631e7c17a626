# shellcheck shell=bash
# Finds or installs the browser for the tests of report.html.

# Exports JRIFFLE_CHROMIUM, keeping it if it is set. Fails where there is none and apt cannot add one.
export_chromium() {
    local name root=(env)
    [[ -z ${JRIFFLE_CHROMIUM:-} ]] || return 0
    for name in chromium chromium-browser google-chrome; do
        if JRIFFLE_CHROMIUM=$(command -v "$name"); then
            export JRIFFLE_CHROMIUM
            return
        fi
    done
    command -v apt-get >/dev/null || return 1
    ((EUID == 0)) || root=(sudo --non-interactive env)
    echo "installing chromium with apt-get" >&2
    "${root[@]}" apt-get update -qq >&2 &&
        "${root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >&2 &&
        export JRIFFLE_CHROMIUM=chromium
}
