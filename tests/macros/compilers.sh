# shellcheck shell=sh
# What the macro tests share. They compile as a user would, whatever flags built the library.
set -eu
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

compilers=
for compiler in gcc g++ clang clang++; do
    if command -v $compiler >/dev/null; then
        compilers="$compilers $compiler"
    else
        echo "skipped $compiler, which is not installed"
    fi
done
[ -n "$compilers" ] || exit 77

# compile COMPILER ARGUMENT...
compile() {
    program=$1
    shift
    case $program in
    *++) set -- -x c++ -std=c++17 "$@" ;;
    *) set -- -x c -std=c11 "$@" ;;
    esac
    case $program in g*) set -- -Wcast-align=strict "$@" ;; esac
    "$program" -I"$here/../../include" -O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror "$@"
}

fail() {
    echo "FAILED: $*"
    status=1
}

finish() {
    exit $status
}
