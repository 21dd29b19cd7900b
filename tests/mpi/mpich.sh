#!/bin/sh
# Usage: mpich.sh BUILD-FOLDER [CONFIGURE-ARGUMENT...]
# Builds against MPICH and runs the tests of MPI under it, or says that it is not installed.
# MPICH_WRAPPER names its mpicc. The launcher is the mpirun beside that, with the same suffix.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$1
shift

is_mpich() {
    # shellcheck disable=SC2046 # A list of words.
    echo '#include <mpi.h>' | cc -E -dM $("$1" -show | tr ' ' '\n' | grep '^-I') - |
        grep -q '^#define MPICH_VERSION '
} 2>/dev/null

wrapper=
for name in ${MPICH_WRAPPER:-mpicc.mpich /usr/lib64/mpich/bin/mpicc mpicc}; do
    if [ -z "$wrapper" ] && is_mpich "$name"; then wrapper=$(command -v "$name"); fi
done
if [ -z "$wrapper" ] && [ -n "${MPICH_WRAPPER-}" ]; then
    echo "$MPICH_WRAPPER is not MPICH's compiler wrapper." >&2
    exit 1
elif [ -z "$wrapper" ]; then
    echo 'skipped MPICH, which is not installed. Set MPICH_WRAPPER to its mpicc if it is.'
    exit 0
fi

# What an enclosing make was told must not override these settings.
unset MAKEFLAGS MFLAGS MAKELEVEL MPI_CFLAGS MPI_LIBS
mkdir -p "$folder/bin"
cd "$folder"
printf '#!/bin/sh\nexec "%s" -launcher fork -hosts localhost "$@"\n' \
    "${wrapper%mpicc*}mpirun${wrapper##*mpicc}" >bin/mpirun
chmod +x bin/mpirun
"$root/configure" -q --disable-shared --with-mpi --without-hdf5 --without-netcdf MPICC="$wrapper" "$@"
make -s -j"${JOBS:-2}" rill rill-mpi examples/cg examples/cg-mpi examples/zonal_mean \
    tests/arguments/mpi tests/mpi/collect

# These keep it on shared memory and the loopback, with either of its network layers.
export UCX_TLS=self,sm FI_PROVIDER=tcp FI_TCP_IFACE=lo
export PATH="$PWD/bin:$PATH" OMP_WAIT_POLICY=passive srcdir="$root"
"$root/tests/arguments/mpi.sh"
"$root/tests/mpi/ranks.sh"
echo "passed under $wrapper"
