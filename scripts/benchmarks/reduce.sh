# shellcheck shell=bash
# Runs of the test command: `jriffle reduce` beside picire, at whichever of its settings is best for each input.

venv=$JRIFFLE_DEV_CACHE/picire-21.8
if [[ ! -x $venv/bin/picire ]]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet picire==21.8
fi
"$venv/bin/python" "$ROOT/benchmarks/reduce/compare.py" "$BIN/jriffle" "$ROOT" "$WORK"
