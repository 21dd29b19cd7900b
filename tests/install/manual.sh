#!/bin/sh
# The man page has the commands and options that --help has, and no others. Runs in the build folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
page=$here/../../packaging/man/rill.1

./rill --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p' >"$work/commands"
grep -qx stats "$work/commands" || fail 'found no commands in --help'
while read -r command; do
    echo "rill $command"
    ./rill "$command" --help | sed -n 's/^  \(--[a-z0-9-]*\( [^ a-z][^ ]*\)\{0,1\}\)\( .*\)\{0,1\}$/\1/p'
done <"$work/commands" | sort -u >"$work/help"

sed 's/\\-/-/g' "$page" |
    sed -n -e 's/^\.SS \(rill .*\)/\1/p' -e '/^\.TP/{n;s/^\.BI\{0,1\} --/--/p;}' |
    sed -e 's/ " / /' -e 's/"$//' | sort -u >"$work/page"
diff "$work/help" "$work/page" || fail '--help (<) and packaging/man/rill.1 (>) differ'

if command -v groff >/dev/null; then
    warnings=$(groff -man -ww -z "$page" 2>&1)
    [ -z "$warnings" ] || fail "$warnings"
else
    echo "skipped the page's formatting: no groff"
fi
