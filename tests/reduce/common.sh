# shellcheck shell=sh
# What the tests of reduce share. Source it in the build folder.
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"

# succeeds ARGUMENT..., with no word on standard error
succeeds() {
    "$rill" "$@" >out 2>err && [ ! -s err ]
}

# gives VALUES ARGUMENT...
gives() {
    values=$1
    shift
    { succeeds reduce --json "$@" && grep -qF "\"values\": [$values]}" out; } || fail "reduce $*: wanted $values"
}

# warns WORDS VALUES COMMAND ARGUMENT...
warns() {
    words=$1 values=$2
    shift 2
    { "$rill" "$@" --json >out 2>err && grep -qF "\"values\": [$values]}" out && grep -qF -- "$words" err; } ||
        fail "rill $*: wanted $values and: $words"
}

# quietly ARGUMENT...: a success that prints nothing
quietly() {
    { succeeds "$@" && [ ! -s out ]; } || fail "rill $*"
}

# on_ranks N ARGUMENT... MPI's own libraries leak.
on_ranks() {
    ranks=$1
    shift
    ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0" timeout 120 mpirun -np "$ranks" "$build/rill-mpi" "$@" \
        >out 2>err
}

has_ranks() {
    [ -x "$build/rill-mpi" ] && command -v mpirun >/dev/null
}

# repeats ENDING ARGUMENT...: threads, instruction sets and a job array all write the bytes of one.ENDING
repeats() {
    ending=$1
    shift
    quietly reduce "$@" --threads 1 -o "one.$ending"
    quietly reduce "$@" --threads 3 -o "threads.$ending"
    MALLOC_PERTURB_=77 RILL_ISA=portable "$rill" reduce "$@" -o "portable.$ending" 2>err
    for k in 0 1 2; do quietly reduce "$@" --shard $k/3 --save $k.part; done
    mkdir elsewhere
    mv ./*.part elsewhere
    cd elsewhere || exit
    quietly merge 2.part 0.part 1.part -o "../merged.$ending"
    cd .. && rm -r elsewhere
    for way in threads portable merged; do cmp "one.$ending" "$way.$ending" || fail "$way: $*"; done
}

# repeats_on RANKS ENDING ARGUMENT...: and so does rill-mpi
repeats_on() {
    n=$1
    shift
    repeats "$@"
    shift
    has_ranks || return 0
    { on_ranks "$n" reduce "$@" -o "ranks.$ending" && cmp "one.$ending" "ranks.$ending"; } || fail "$n ranks: $*"
}
