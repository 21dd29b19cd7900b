#!/bin/sh
# Every public name has a comment, and the reference shows the headers' text as it is written.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/install/common.sh
. "$top/tests/install/common.sh"
if ! command -v doxygen >/dev/null; then
    echo 'skipped the reference: no doxygen'
    exit 77
fi

"$top/packaging/reference/generate" "$top/include" "$work/real" 0
[ ! -s "$work/real/warnings" ] || fail "$(cat "$work/real/warnings")"
cd "$work/real"
grep -hv ^rill_private_ "$top"/tests/install/*.symbols | while read -r name; do
    read -r _ page <"man3/$name.3" || fail "$name has no man page"
    grep -q "^\\.SS .*$name (" "$page" || fail "$page lacks the signature of $name"
done
! grep -rlF -e "$top" -e "$work" . || fail 'those pages name a folder of this machine'
! grep '^\.TH' man3/*.h.3 | grep -v '" 3 ""' || fail 'those pages have a date'

# shows HEADER TEXT
shows() {
    sed 's/<[^>]*>//g; s/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g' "html/$1_8h.html" |
        grep -qF -- "$2" || fail "the HTML of $1.h lacks: $2"
    command -v groff >/dev/null || return 0
    groff -man -Tascii -P-cbou -rLL=2000n "man3/rill_$1.h.3" | grep -qF -- "$2" ||
        fail "the man page of $1.h lacks: $2"
}
shows numeric '*out only on success'
shows order '<rill/sort.h>'
shows kernel 'RILL_MAPPER(square, double, double, x) { return x * x; }'
shows loop '#pragma omp parallel for reduction(rill_sum : mass)'
shows partial '"\fnotes\n"'
shows status '"cell %d is empty"'
shows slice 'a[2, ..., 10:-10:2]'
shows file '"2, ..., ::-1"'

mkdir -p "$work/bare/rill"
echo '/* Rules. */' >"$work/bare/rill.h"
cat >"$work/bare/rill/bare.h" <<'END'
/* One bare name of each kind. */

/* Serves both. */
RILL_API void rill_first(void);
RILL_API void rill_second(void);

RILL_API void rill_bare_function(void);

#define RILL_BARE_MACRO(x) x
#define RILL_HIDDEN_ 1

typedef struct rill_bare_type rill_bare_type;

/* Has one that is `named`. */
typedef struct rill_record {
    int named;
    int beside; /* served */
    int bare_member;
    int private_member;
    int reserved[2];
} rill_record;

/* Has two. */
enum {
    RILL_BESIDE = 0, /* served */
    RILL_BARE_ENUMERATOR = 1
};
END
"$top/packaging/reference/generate" "$work/bare" "$work/made" 0
for name in rill_bare_function RILL_BARE_MACRO rill_bare_type bare_member RILL_BARE_ENUMERATOR; do
    grep -q "$name.* is not documented" "$work/made/warnings" || fail "$name passed without a comment"
done
! grep -iv 'bare_' "$work/made/warnings" || fail 'those need no comment'
