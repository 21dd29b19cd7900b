# shellcheck shell=sh
# Finds and installs missing packages. Call the want_ functions, then install_wanted.
wanted=

# want_program PROGRAM PACKAGE. Words after the program's name, as in CC, are ignored.
want_program() {
    command -v "${1%% *}" >/dev/null || wanted="$wanted $2"
}

# want_header HEADER PACKAGE [COMPILER [FLAG...]]
want_header() {
    header=$1 package=$2
    shift 2
    # shellcheck disable=SC2086 # CC and CPPFLAGS are lists of words.
    if [ $# -eq 0 ]; then set -- ${CC:-cc} ${CPPFLAGS-} -x c; fi
    echo "#include <$header>" | "$@" -E - >/dev/null 2>&1 || wanted="$wanted $package"
}

want_for_library() {
    want_program "${CC:-cc}" gcc
    want_program make make
    want_program pkg-config pkg-config
    want_header stdio.h libc6-dev
    pkg-config --exists hwloc 2>/dev/null || want_header hwloc.h libhwloc-dev
}

want_for_cluster() {
    want_header mpi.h libopenmpi-dev "${MPICC:-mpicc}" -x c
    want_program mpirun openmpi-bin
    pkg-config --exists hdf5 2>/dev/null || want_header hdf5.h libhdf5-dev
    pkg-config --exists libdeflate 2>/dev/null || want_header libdeflate.h libdeflate-dev
    pkg-config --exists netcdf 2>/dev/null || want_header netcdf.h libnetcdf-dev
}

want_for_autoreconf() {
    want_program autoreconf autoconf
    want_program automake automake
    want_program libtoolize libtool
}

want_for_plots() {
    want_program gnuplot gnuplot-nox
}

want_for_tests() {
    want_for_plots
    want_program "${CXX:-c++}" g++
    want_header CUnit/CUnit.h libcunit1-dev
    want_header mpfr.h libmpfr-dev
    want_program "${FC:-gfortran}" gfortran
    want_program ncgen netcdf-bin
}

want_for_installcheck() {
    want_program cmake cmake
    want_program tclsh tcl
}

want_for_releases() {
    want_for_plots
    want_program git git
    want_program abidiff abigail-tools
}

want_for_java() {
    want_program javac default-jdk-headless
}

want_for_guest() {
    want_program qemu-system-x86_64 qemu-system-x86
    want_program busybox busybox-static
}

want_for_fuzzing() {
    want_program clang clang
    want_header omp.h libomp-dev clang -x c
    want_header sanitizer/asan_interface.h libclang-rt-dev clang -x c
}

want_for_aarch64() {
    want_program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
    want_header gnu/stubs-lp64.h libc6-dev-arm64-cross aarch64-linux-gnu-gcc -x c
    want_program qemu-aarch64 qemu-user
}

# Prints only to standard error, and fails if it cannot install.
install_wanted() {
    [ -n "$wanted" ] || return 0
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    if ! command -v apt-get >/dev/null || ! command -v "${as_root:-env}" >/dev/null; then
        echo "Please install these packages (Debian's names) and try again:$wanted" >&2
        return 1
    fi
    echo "Installing:$wanted" >&2
    # One unreachable source fails the update, though the others may have all that is wanted.
    $as_root apt-get update -qq </dev/null >&2 || true
    # shellcheck disable=SC2086 # A list of words.
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends $wanted </dev/null >&2 || {
        echo "Could not install these packages:$wanted" >&2
        return 1
    }
    wanted=
}
