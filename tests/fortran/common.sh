# shellcheck shell=sh
# shellcheck disable=SC2034,SC2086,SC2154 # Lists of words, which make sets or the tests use.
# What the tests of Fortran share. For a compiler other than gfortran, set FC, and FCLIBS to its runtime.
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"
here=$source/tests/fortran
: "${FC:=gfortran}"
: >out

# need PROGRAM
need() {
    command -v "${1%% *}" >/dev/null && return
    echo "skipped: no $1"
    exit 77
}

need "$FC"
# gnu FLAG...: those, under gfortran.
if $FC --version | grep -q '^GNU Fortran'; then
    gnu() { echo "$@"; }
    : "${FCLIBS:=-L$(dirname "$($FC -print-file-name=libgfortran.so)") -lgfortran}"
else
    gnu() { :; }
fi
strict="-Werror $(gnu -std=f2018 -Wall -Wextra -Warray-temporaries)"

# must COMMAND...
must() {
    "$@" >out 2>err && return
    fail "$*"
    exit 1
}

# link PROGRAM OBJECT-OR-FLAG...: by the C compiler, which knows the library's sanitizers and OpenMP runtime.
link() {
    must "$build/libtool" --silent --tag=CC --mode=link $compile -no-install -o "$@" \
        "$build/librill.la" $FCLIBS -lm
}

# stops WORDS COMMAND...
stops() {
    words=$1
    shift
    if "$@" >out 2>err || ! grep -qF -- "$words" err; then fail "$*: no stop with: $words"; fi
}
