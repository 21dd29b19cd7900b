#!/bin/sh
# Usage: tests/fuzz/run.sh PROGRAM RUNS [SECONDS]
# Runs a libFuzzer target from fresh seeds: RUNS inputs of a fixed sequence, or else new ones for
# SECONDS. An input that fails is kept beside PROGRAM, which repeats it if given that file's name.
set -eu
program=$1
extent="-seed=1 -runs=$2 -reload=0"
[ -z "${3-}" ] || extent=-max_total_time=$3
rm -rf "$program.corpus"
mkdir "$program.corpus"
# shellcheck disable=SC2086 # A list of words.
RILL_FUZZ_MAKE_SEEDS=1 UBSAN_OPTIONS=print_stacktrace=1 "$program" $extent -max_len=4096 \
    -timeout=30 -malloc_limit_mb=256 -print_final_stats=1 -artifact_prefix="$program-" \
    "$program.corpus" >"$program.log" 2>&1 || {
    grep -v '^#[0-9]*	' "$program.log" >&2
    exit 1
}
echo "$program: $(grep '^Done' "$program.log"), and no failure"
