# shellcheck shell=sh
# What the tool's tests share. Source it in the build folder, and it moves to an empty one.
build=$PWD
rill=$build/rill
# shellcheck disable=SC2034 # For the tests.
source=$(cd "${srcdir:-.}" && pwd)
work=$(mktemp -d)
# Two launchers of Open MPI that shared this folder would race to make and remove it.
OMPI_MCA_orte_tmpdir_base=$(mktemp -d)
export OMPI_MCA_orte_tmpdir_base
trap 'rm -rf "$work" "$OMPI_MCA_orte_tmpdir_base"' EXIT
cd "$work" || exit
failures=0

# These keep Open MPI on this host, whatever its size and whoever the user.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo \
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none \
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0 \
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 HWLOC_COMPONENTS=-gl,-opencl

fail() {
    printf 'FAIL: %s\n' "$*"
    cat out err
    failures=$((failures + 1))
}

# npy NAME DESCR SHAPE DATA, with the data in printf's octal escapes
npy() {
    printf '\223NUMPY\001\000\166\000%-117s\n%b' \
        "{'descr': $2, 'fortran_order': False, 'shape': $3, }" "$4" >"$1"
}

# expect STATUS WORDS ARGUMENT...: the words go to standard output on success and to standard error
# otherwise, and the other one stays empty.
expect() {
    want=$1 words=$2 got=0 loud=err silent=out
    shift 2
    "$rill" "$@" >out 2>err || got=$?
    if [ "$want" = 0 ]; then loud=out silent=err; fi
    if [ "$got" != "$want" ] || [ -s $silent ] || ! grep -qF -- "$words" $loud; then
        fail "rill $*: status $got; wanted $want and: $words"
    fi
}

# sample NAME SEED COUNT: that many 4-byte words of noise, which as f32 include NaNs
sample() {
    LC_ALL=C awk -v s="$2" -v n="$3" \
        'BEGIN { for (i = 0; i < 4 * n; i++) { s = s * 16807 % 2147483647; printf "%c", s % 255 + 1 } }' >"$1"
}
