#!/bin/sh
# rill plot. Runs in the build folder. fixtures/v1.csv has made-up times, and must stay readable.
# shellcheck disable=SC2016 # Dollars and backticks are for awk, or are the text under test.
set -u
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"
cp "$source/tests/scale/fixtures/v1.csv" v1.csv

# This gnuplot draws its script, which shows the numbers.
mkdir mock
printf '#!/bin/sh\ncat\nexit "${MOCK_STATUS:-0}"\n' >mock/gnuplot
chmod +x mock/gnuplot
real_path=$PATH
PATH=$work/mock:$PATH

# block NAME WANTED: threads, median, slowest, fastest, oversubscribed
block() {
    got=$(sed -n "/^.$1 <</,/^END/p" v1.svg | grep '^[0-9]' | paste -sd '|' -)
    [ "$got" = "$2" ] || fail "$1 is $got"
}
expect 0 'Wrote v1.svg' plot v1.csv
block s1_0 '1 1 0.5 1.25 0|2 1.6 0.8 2 0|4 2 1 2.5 1'
block s1_1 '1 100 50 125 0|2 80 40 100 0|4 50 25 62.5 1'
block s0_2 '1 4 2 5 0|2 6.4 3.2 8 0|4 8 4 10 1'

# A command's brief times are in milliseconds, which fit beside the axis.
printf '%s\n' "$(head -n 1 v1.csv)" 1,s,h,true,command,strong,close,none,1,1,2,0,1,0.25,,,,0x1,,,,, >long.csv
sed s/0.25/0.00025/ long.csv >brief.csv
expect 0 Wrote plot long.csv
expect 0 Wrote plot brief.csv
for figure in long.svg brief.svg; do
    grep -qx '1 0.25 0.25 0.25 0' $figure || fail "another time in $figure"
done

# same COMMAND...: what it makes of the fixture gives the same figure.
same() {
    "$@" <v1.csv >saved.csv
    { "$rill" plot saved.csv >out 2>err && cmp -s saved.svg v1.svg; } || fail "another figure after: $*"
}
same sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/'
same tr '\n' '\r'
same tr , '\t'
same tr ,. ';,'
same sed -e 's/"//g' -e 's/,/","/g' -e 's/.*/"&"/'
same sed -e 's/,/ , /g' -e '1s/.*/My study\n\n\U&/' -e '5s/$/\n,,,\n/'
same sed 's/,100000000,/,1.00E+08,/'
same awk -F, '{ for (i = NF; i; i--) printf "%s,", $i; print "note" }'
same awk 'NR == 1 { h = $0 } NR == 9 { print "\357\273\277" h } 1'
same cat v1.csv -
same head -c -1
for n in 1 30 88 135; do
    same sh -c "cat; tail -n 1 v1.csv | head -c $n"
    grep -q 'line 29: the last row is cut off' err || fail "no word of the cut at $n"
done

# refused WORDS COMMAND...
refused() {
    words=$1
    shift
    "$@" <v1.csv >bad.csv
    expect 1 "$words" plot bad.csv
    [ ! -e bad.svg ] || fail "a figure after: $*"
}
refused 'no header' true
refused 'no measurements' head -n 1
refused "no column 'seconds'" sed 1s/,seconds/,time/
refused "more than one column 'threads'" sed 1s/cpus/threads/
refused "line 3: format is '2'" sed 3s/^1/2/
refused "line 2: seconds is '0,4'" sed '2s/,0\.4,/,"0,4",/'
refused "seconds is 'nan'" sed '2s/,0\.4,/,nan,/'
refused 'thousands separators' sed 's/,100000000,/,100.000,/'
refused "mode is 'fast'" sed 4s/strong/fast/
refused 'line 4: 7 cells' sed '4s/,blocked.*//'
refused 'never closed' sed -e 's/"//g' -e '4s/,sum/,"sum/'
refused UTF-16 iconv -t UTF-16
refused 'at most 1024 series' awk -F, -v OFS=, 'NR == 1; NR == 3 { for (i = 0; i < 1025; i++) { $4 = i; print } }'
expect 1 'No such file' plot absent.csv
expect 1 'limit of 64 MiB' plot /dev/zero -o zero.svg
expect 1 'no row is left after --mode weak' plot --mode weak v1.csv
expect 2 'must end in .svg' plot v1.csv -o v1.csv
expect 2 'at least one file' plot

# Another study of the same thing is not pooled with the first.
sed s/Z-7/Z-8/ v1.csv >other.csv
expect 0 Wrote plot v1.csv other.csv -o both.svg
[ "$(grep -c '^.s[0-9]*_0 <<' both.svg)" = 4 ] || fail 'two studies are not four curves'

# Oversubscription is a shaded band, or rings where jobs disagree on it.
grep -q '^set object rectangle from first 2.828' both.svg || fail 'no band between 2 and 4 threads'
sed -i 's/,4,2,1,/,4,8,0,/' other.csv
expect 0 Wrote plot v1.csv other.csv -o both.svg
{ ! grep -q '^set object' both.svg && grep -qF '($5 > 0' both.svg; } || fail 'no rings'

# The figure is whole, or is left as it was.
echo old >kept.svg
MOCK_STATUS=1 expect 1 'gnuplot failed' plot v1.csv -o kept.svg
unset MOCK_STATUS
PATH=$work/absent "$rill" plot v1.csv -o kept.svg 2>err && fail 'a figure without gnuplot'
grep -q gnuplot-nox err || fail 'no word of the missing gnuplot'
(ulimit -f 2 && "$rill" plot v1.csv -o kept.svg 2>err) && fail 'a figure on a full disk'
[ "$(cat kept.svg*)" = old ] || fail 'a failure left part of a figure'

PATH=$real_path
if command -v gnuplot >/dev/null; then
    expect 0 Wrote plot v1.csv
    for text in 'on node_1<' '>sum<' '>ideal<' '>oversubscribed<' '>Efficiency (%)<' '</svg>'; do
        grep -qF "$text" v1.svg || fail "the figure lacks $text"
    done
    expect 0 Wrote plot long.csv
    expect 0 Wrote plot brief.csv
    { grep -qF 'Time (s)' long.svg && grep -qF 'Time (ms)' brief.svg; } || fail 'a wrong unit of time'
    expect 0 Wrote plot v1.csv other.csv -o both.svg
    name='a_b^2 `touch ran` @x $y "";!touch ran'"'"'\n!touch ran\\ \&#x <é\xff'
    sed "s/,sum,/,\"'=$name\",/" v1.csv >odd.csv
    expect 0 Wrote plot odd.csv
    grep -qF '>=a_b^2 `touch ran` @x $y ";!touch ran'"'"' !touch ran\ &amp;' odd.svg || fail 'text was changed'
    grep -qF '#x &lt;é?<' odd.svg || fail 'text is not well formed'
    [ ! -e ran ] || fail 'text was run'
    expect 0 Wrote plot v1.csv -o v1.pdf
    expect 0 Wrote plot v1.csv -o v1.png
    { head -c 4 v1.pdf | grep -q %PDF && head -c 4 v1.png | grep -aq PNG; } || fail 'a wrong format'
    # From 1 to 64 threads, the axis goes by powers of two.
    awk -F, -v OFS=, '$10 == 4 { $10 = 64 } 1' v1.csv >wide.csv
    expect 0 Wrote plot wide.csv
    { grep -qF '>16<' wide.svg && grep -qF '>2<' wide.svg && ! grep -qF '>48<' wide.svg; } ||
        fail 'a linear axis over a wide span'
else
    echo 'skipped drawing: no gnuplot'
fi

[ "$failures" = 0 ]
