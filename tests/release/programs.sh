#!/bin/sh
# A release's programs must print on today's libraries what they print on its own, both as the old
# binaries and when compiled against today's headers. check.sh runs this in the release's folder.
# shellcheck disable=SC2154 # check.sh sets them.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/../install/common.sh"
old=$PWD
use_local_mpi
export LD_BIND_NOW=1 OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive

# run FOLDER LIBRARIES PROGRAM [ARGUMENT...]: writes its output, less timings, to $work/printed.
run() (
    program=$old/$1/$3 launcher=
    export LD_LIBRARY_PATH="$2${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    ldd "$program" | grep -qF "=> $2/librill.so" || fail "$program does not load librill from $2"
    case $3 in *mpi) launcher='mpirun -np 2 --bind-to none' ;; esac
    shift 3
    cd "$work"
    # shellcheck disable=SC2086 # A list of words.
    timeout 300 $launcher "$program" "$@" </dev/null >raw 2>errors ||
        fail "$program $*: status $? on $LD_LIBRARY_PATH: $(cat errors)"
    sed 's| *[0-9]* million values/s.*||' raw >printed
)

# agrees FOLDER PROGRAM [ARGUMENT...]
agrees() {
    folder=$1
    shift
    wanted=$work/wanted-$(echo "$RILL_ISA $*" | cksum | tr ' ' -)
    if [ ! -f "$wanted" ]; then
        run released "$old/lib" "$@"
        mv "$work/printed" "$wanted"
    fi
    run "$folder" "$today/.libs" "$@"
    diff "$wanted" "$work/printed" || fail "$folder/$*: $release (<) and today (>) differ under $RILL_ISA"
}

# examples_agree FOLDER
examples_agree() {
    for object in "$1"/*.o; do
        name=$(basename "$object" .o)
        case $name in
        field) [ -n "$QUICK" ] || agrees "$1" field field.npy ;; # It takes longer than all the rest.
        *) agrees "$1" "$name" ;;
        esac
    done
}

tool_agrees() {
    for command in stats hist quantile top; do agrees released rill $command --dtype i32 "$noise"; done
    if [ "$have_mpi" = yes ]; then agrees released rill-mpi stats --dtype i32 "$noise"; fi
    if [ "$have_hdf5" = yes ]; then
        for file in packed.nc ints.h5 floats.h5; do agrees released rill stats $file; done
    fi
}

# An instruction set that the processor lacks stands for the best that it has.
sets='avx512 avx2 portable'
[ -z "$QUICK" ] || sets=avx512
if [ "$have_hdf5" = yes ]; then (cd "$work" && "$old/samples"); fi
for set in $sets; do
    export RILL_ISA="$set"
    examples_agree released
    tool_agrees
done
echo "ok: the binaries of $release, on today's libraries"

rm -rf recompiled
quietly make -f "$here/build.mk" -j"${JOBS:-$(nproc)}" recompiled
for set in $sets; do
    export RILL_ISA="$set"
    examples_agree recompiled
done
echo "ok: the programs of $release, compiled against today's headers"
