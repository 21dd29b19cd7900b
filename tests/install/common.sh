# shellcheck shell=sh
# What the tests of installing share. It makes $work, a folder that is removed at the end.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    printf 'FAIL: %s\n' "$*" >&2
    exit 1
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 && return
    tail -n 40 "$work/log" >&2
    fail "$*"
}

# refused WORDS COMMAND...: it must fail, and say those words.
refused() {
    words=$1
    shift
    if "$@" >"$work/out" 2>"$work/err"; then fail "this succeeded: $*"; fi
    grep -qF -- "$words" "$work/err" || fail "$*: no '$words' in: $(cat "$work/err")"
}

# wrap_compiler FILE COMPILER FIRST [LAST]: a compiler that adds flags where nobody sees them.
wrap_compiler() {
    printf '#!/bin/sh\nexec %s %s "$@" %s\n' "$2" "$3" "${4-}" >"$1"
    chmod +x "$1"
}

# write_sample FILE: a .npy file of the bytes 3, 1, 7, 5 and 9.
write_sample() {
    printf '\223NUMPY\001\000\166\000%-117s\n\003\001\007\005\011' \
        "{'descr': '|u1', 'fortran_order': False, 'shape': (5,), }" >"$1"
}

# summarises COMMAND...: given `stats --json` and the sample, it must print the summary.
summarises() {
    write_sample "$work/a sample.npy"
    summary=$("$@" stats --json "$work/a sample.npy") || fail "$* stats"
    case $summary in
    '{"count": 5, "missing": 0, "sum": 25, "mean": 5.0, "variance": 8.0, '*) ;;
    *) fail "$* stats printed: $summary" ;;
    esac
}

# Open MPI stays on this host, whatever its size and whoever the user is. It leaks by design.
use_local_mpi() {
    export HWLOC_COMPONENTS=-gl,-opencl OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 \
        OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1 \
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
        ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"
}
