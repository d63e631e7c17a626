# shellcheck shell=bash
# Source this from bash to run `cargo test` directly on every JDK.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "${BASH_SOURCE[0]}")/cache.sh"
# shellcheck source=scripts/lib/jdks.sh
source "$(dirname "${BASH_SOURCE[0]}")/jdks.sh"

export_jdks
# Makes a javac warning in the runtime or the demo fail the build.
export JRIFFLE_LINT=1
