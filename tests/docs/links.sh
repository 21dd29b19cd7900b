#!/bin/sh
# Each link in the README and the manual leads to a file, and to a heading if it names one.
set -eu
cd "${srcdir:-.}"
broken=$(grep -Ho '](\([^):]*\))' README.md docs/*.md | while IFS=: read -r page link; do
    link=${link#??} && link=${link%?}
    target=${link%%#*}
    if [ -n "$target" ]; then target=$(dirname "$page")/$target; else target=$page; fi
    [ -e "$target" ] || echo "$page: $link"
    case $link in
    *'#'*)
        sed -n 's/^##* //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
            grep -qx -- "${link#*#}" || echo "$page: $link"
        ;;
    esac
done)
echo "$broken"
[ -z "$broken" ]
