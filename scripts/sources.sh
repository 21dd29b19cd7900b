# shellcheck shell=sh
# What scripts/lint and scripts/typecheck share.
: "${root:?must name the top of the source tree}"

# make passes the flags that configure found.
: "${CPPFLAGS=$(pkg-config --cflags hdf5 netcdf mpi-c 2>/dev/null | sed 's/-I\//-isystem \//g')}"

is_shell() {
    case $1 in *.sh) return 0 ;; esac
    head -n 1 "$1" | grep -aq '^#!.*sh$'
}

# with_flags FILE COMMAND...: runs the command with the compiler flags for FILE added.
with_flags() {
    case $1 in
    *.cpp) standard=c++17 ;;
    *) standard=c11 ;;
    esac
    shift
    # shellcheck disable=SC2086 # CPPFLAGS is a list of words.
    "$@" -std=$standard -fopenmp -D_GNU_SOURCE -DPACKAGE_VERSION='"0"' -DHAVE_TBB -DHAVE_HDF5 \
        -DHAVE_NETCDF -I"$root/include" -I"$root/src" -I"$root" ${CPPFLAGS-}
}

# for_each_file SCRIPT FOLDERS [FILE...]: runs `SCRIPT --one FILE` for each file, JOBS at a time.
# With no files it takes those that git knows in FOLDERS.
for_each_file() {
    script=$1 folders=$2
    shift 2
    if [ $# -eq 0 ]; then
        cd "$root" || exit
        # shellcheck disable=SC2086 # A list of words.
        files=$(git ls-files --cached --others --exclude-standard $folders) || exit
    else
        files=$(printf '%s\n' "$@")
    fi
    printf '%s\n' "$files" | tr '\n' '\0' | xargs -0 -n 1 -P "${JOBS:-2}" "$script" --one
}
