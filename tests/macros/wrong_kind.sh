#!/bin/sh
# A call takes its own kind of descriptor, and the compiler objects to every other kind.
# shellcheck source=tests/macros/compilers.sh
. "$(dirname "$0")/compilers.sh"

# A call with @ for the descriptor, and the name in sample.c of one that fits.
calls='rill_filter(s,@,0) positive
rill_map(s,@,0) add_one
rill_tabulate(1,@,0) half_index
rill_for_each(s,@,0) tally
rill_sorted_by(s,@,0) by_x
rill_reducing(@,0,0) add
rill_accumulating(@,join,0,0) gather
rill_accumulating(gather,@,0,0) join'

# Writes a file of the fitting calls (1) or the others (0), one a line.
write_calls() {
    echo "$calls" | awk -v fitting="$1" '
        { call[NR] = $1; name[NR] = $2 }
        END {
            print "#include \"sample.c\"\nvoid calls(rill_stream *s) {"
            for (i = 1; i <= NR; i++)
                for (j = 1; j <= NR; j++) {
                    line = call[i]
                    sub("@", name[j], line)
                    if ((i == j) == fitting) print "(void)" line ";"
                }
            print "}"
        }'
}
write_calls 1 >"$work/right.c"
write_calls 0 >"$work/wrong.c"
expected=$(grep -c '^(void)' "$work/wrong.c")

for compiler in $compilers; do
    compile "$compiler" -fsyntax-only -I"$here" "$work/right.c" || fail "$compiler refuses a fit"
    case $compiler in
    clang*) unlimited=-ferror-limit=0 ;;
    *) unlimited=-fmax-errors=0 ;;
    esac
    refused=$(LC_ALL=C compile "$compiler" -fsyntax-only $unlimited -I"$here" "$work/wrong.c" 2>&1 |
        sed -n 's/.*wrong\.c:\([0-9]*\):[0-9]*: error.*/\1/p' | sort -u | wc -l)
    [ "$refused" -eq "$expected" ] || fail "$compiler refuses $refused of $expected mix-ups"
done
finish
