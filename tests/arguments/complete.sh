#!/bin/sh
# Every public function is in a table here.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/../install/common.sh"

grep -l 'TEST(' "$here"/*.c | tr '\n' '\0' | xargs -0 grep -ho 'rill_[a-z0-9_]*' | sort -u >"$work/used"
missing=$(cat "$here"/../install/*.symbols | grep -v '^rill_private_' | sort | comm -13 "$work/used" -)
[ -z "$missing" ] || fail "tests/arguments has no row for: $missing"
