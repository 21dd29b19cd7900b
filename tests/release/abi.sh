#!/bin/sh
# Compares each library's ABI with a release's. It may have gained functions, enumerators, and
# members at the end of a struct that starts with struct_size. check.sh runs this in the release's
# folder.
#
# The symbols and sonames come from the libraries, and the types from a probe of the headers. So
# private types never count, and no library needs debugging information.
# shellcheck disable=SC2086,SC2154 # Lists of words, in variables that check.sh sets.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/../install/common.sh"

exported() {
    nm -D --defined-only -P "$1" | cut -d ' ' -f 1 | grep '^rill_' | sort
}

# write_probe LIBRARY HEADER: a variable for each of the release's functions, types and enumerators.
write_probe() {
    echo "#include <$2>"
    exported "lib/$1.so" | grep -v '^rill_private_' | sed 's/.*/__typeof__(&) *function_&;/'
    echo "#include <$2>" | $CC -Iinclude $CPPFLAGS -E -P -x c - >"$work/declarations"
    sed -n 's/.*} \(rill_[a-z0-9_]*\);.*/\1 *type_\1;/p' "$work/declarations"
    echo 'enum constants {'
    grep -ow 'RILL_[A-Z0-9_]*' "$work/declarations" | sort -u | sed 's/.*/value_of_& = &,/'
    echo '} constants;'
}

# describe HEADERS OUTPUT
describe() {
    quietly $CC -std=c11 -g -fPIC -shared -I"$1" $CPPFLAGS -o "$work/probe.so" "$work/probe.c"
    quietly abidw --no-show-locs --out-file "$2" "$work/probe.so"
    grep -q "<class-decl name='rill_stream' size" "$2" || fail "abidw found no types in the probe of $1"
}

# without_appended OLD NEW: prints NEW with each struct that may grow cut back to its size in OLD.
# abidiff's own suppression of appended members would hide other changes to those structs too.
without_appended() {
    awk -F "'" '
        /<class-decl name=.* size-in-bits=/ { name = $2; size = $4 }
        /<data-member / { offset = $4 }
        NR == FNR { if (/<var-decl name=.struct_size. / && offset == 0) limit[name] = size; next }
        /<class-decl name=.* size-in-bits=/ && name in limit && size > limit[name] {
            sub(/size-in-bits=.[0-9]*./, "size-in-bits=" FS limit[name] FS)
        }
        /<data-member / && name in limit && offset >= limit[name] { appended = 1 }
        !appended
        /<\/data-member>/ { appended = 0 }
        /<\/class-decl>/ { name = "" }' "$1" "$2"
}

# check LIBRARY HEADER RELEASED-LIBTOOL-VERSION
check() {
    strip -g -o "$work/today.so" "$today/.libs/$1.so"
    abidiff --no-default-suppression --no-added-syms "lib/$1.so" "$work/today.so" >"$work/report" ||
        fail "$1 has lost symbols or its soname since $release: $(cat "$work/report")"

    write_probe "$1" "$2" >"$work/probe.c"
    describe include "$work/old.xml"
    describe "$today_include" "$work/new.xml"
    without_appended "$work/old.xml" "$work/new.xml" >"$work/cut.xml"
    abidiff --no-default-suppression "$work/old.xml" "$work/cut.xml" >"$work/report" ||
        fail "the types of $1 have changed since $release: $(head -n 60 "$work/report")"

    exported "lib/$1.so" >"$work/released"
    added=$(exported "$work/today.so" | comm -13 "$work/released" - | wc -l)
    current=$(sed -n 's/^current=//p' "$today/$1.la")
    [ "$added" -eq 0 ] || [ "$current" -gt "${3%%:*}" ] ||
        fail "$1 has gained $added calls since $release: raise its CURRENT and AGE in Makefile.am"
    echo "ok: $1 keeps the ABI of $release, and adds $added calls"
}

set -- $versions
check librill rill.h "$1"
if [ "$have_mpi" = yes ]; then check librill-mpi rill/mpi.h "$2"; fi
if [ "$have_hdf5" = yes ]; then check librill-hdf5 rill/hdf5.h "$3"; fi
