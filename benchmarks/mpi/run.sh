#!/bin/sh
# Times rill's calls across ranks, and the whole solve of examples/cg.c, on two cores of this host.
# Runs in the build folder. MPIRUN replaces the launcher and its options.
set -eu
# shellcheck source=tests/install/common.sh
. "${srcdir:-.}/tests/install/common.sh"
use_local_mpi
export OMPI_MCA_hwloc_base_binding_policy=none

# solve PROGRAM FLAGS RANKS THREADS SIDE MOST-ITERATIONS ROUNDS TARGET: SIDE^3 cells a rank. The
# forms take turns, and the row gives the medians of rill's times and of the rounds' ratios.
solve() {
    forms=$(yes 'plain rill' | head -n "$7")
    # shellcheck disable=SC2086 # Lists of words.
    OMP_NUM_THREADS=$4 ${MPIRUN:-mpirun} -np "$3" "$1" "$5" $(($5 * $3)) "$6" $forms >"$work/out"
    awk '/^plain took/ { plain = $3 } /^rill took/ { print $3 * 1e3, $3 / plain }' "$work/out" >"$work/rounds"
    middle=$((($7 + 1) / 2))p
    awk -v name="\`cg.c\` at $2, $5^3 cells a rank, $3 x $4 threads" -v target="$8" \
        -v ms="$(cut -d ' ' -f 1 "$work/rounds" | sort -g | sed -n $middle)" \
        -v ratio="$(cut -d ' ' -f 2 "$work/rounds" | sort -g | sed -n $middle)" \
        'BEGIN { printf "| %s | %.1f ms | %.2f | %s | %s |\n", name, ms, ratio, target,
                 ratio <= target ? "met" : "MISSED" }'
}

# both PROGRAM FLAGS. The large problem stops early, since its iterations all cost the same.
both() {
    solve "$1" "$2" 2 1 20 150 51 1.15
    solve "$1" "$2" 1 2 20 150 51 1.15
    solve "$1" "$2" 2 1 100 5 15 1.05
    solve "$1" "$2" 1 2 100 5 15 1.05
}

echo '| Work | Time | Over the plain form | Target | Verdict |'
echo '|---|---|---|---|---|'
${MPIRUN:-mpirun} -np 2 benchmarks/mpi/calls
${MPIRUN:-mpirun} -np 2 benchmarks/mpi/arrays
both benchmarks/mpi/cg -O2
both benchmarks/mpi/cg-tuned '-O3 -march=native'
