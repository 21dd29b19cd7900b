#!/bin/sh
# rill plot. Runs in the build folder. The fixtures have made-up times, and must stay readable.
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

# block NAME WANTED [FIGURE]: x, median, slowest, fastest, oversubscribed
block() {
    got=$(sed -n "/^.$1 <</,/^END/p" "${3:-v1.svg}" | grep '^[0-9]' | paste -sd '|' -)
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
refused "line 3: format is '3'" sed 3s/^1/3/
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

# texts FIGURE: what it says, in order. The script has every byte in octal.
texts() {
    sed -n 's/^set label "\([^"]*\)".*/\1/p' "$1" | sed 's/\\/\\0/g' |
        while read -r text; do printf '%b|' "$text"; done
}
# says WANTED ARGUMENT...
says() {
    wanted=$1
    shift
    expect 0 Wrote plot -o said.svg "$@"
    [ "$(texts said.svg)" = "$wanted" ] || fail "plot $* says $(texts said.svg)"
}

# row MODE RANKS THREADS SECONDS, on 4 CPUs
row() {
    echo "$(($2 > 1 ? 2 : 1)),r,node_1,solver,command,$1,none,none,1,$3,4,$(($2 * $3 > 4)),1,$4,,,,0x1,,,,,0.1.0,$2"
}
cp "$source/tests/scale/fixtures/v2.csv" ranks.csv

# Two ranks of one thread are not one rank of two, and both curves start from the run on one core.
says '1 thread a rank|2 threads a rank|ideal|oversubscribed|Speed-up|Ranks × threads|Efficiency (%)|Ranks × threads|' \
    ranks.csv --title '' --panels speed-up,efficiency
block s0_0 '1 1 1 1 0|2 2 2 2 0|4 3.2 3.2 3.2 0' said.svg
block s1_0 '2 1.6 1.6 1.6 0|4 2.5 2.5 2.5 0|8 2 2 2 1' said.svg
block s1_1 '2 80 80 80 0|4 62.5 62.5 62.5 0|8 25 25 25 1' said.svg
grep -q '^set object rectangle from first 5.65' said.svg || fail 'no band between 4 and 8 cores'
sed s/strong/weak/ ranks.csv >weak.csv
expect 0 Wrote plot weak.csv
block s1_0 '2 3.2 3.2 3.2 0|4 10 10 10 0|8 16 16 16 1' weak.svg
awk -F, 'NR == 1 || $24 == 2' ranks.csv >two.csv
says 'solver|ideal|Speed-up (base as ideal)|Ranks × threads|' two.csv --title '' --panels speed-up
block s0_0 '2 2 2 2 0|4 2.5 2.5 2.5 0' said.svg
awk -F, 'NR == 1 || $10 == 1' ranks.csv >flat.csv
says 'solver|Time (s)|Ranks|' flat.csv --title '' --panels time
{ head -n 1 ranks.csv && for t in 1 2 3 4 5 6 7 8; do row strong 1 $t 1 && row strong 2 $t 1; done; } >many.csv
expect 0 Wrote plot many.csv
texts many.svg | grep -qF 'solver, 8 threads a rank' || fail 'no row for the eighth curve'

# Studies with and without ranks keep their points, however they are joined.
points() { sed -n '/^.s[0-9]*_[01] <</,/^END/p' "$@" | grep '^[0-9]' | sort; }
expect 0 Wrote plot ranks.csv
points v1.svg ranks.svg >apart
joined() {
    expect 0 Wrote plot -o joined.svg "$@"
    points joined.svg | cmp -s - apart || fail "other points from $*"
}
cat v1.csv ranks.csv >1.csv
cat ranks.csv v1.csv >2.csv
tail -n +2 ranks.csv | cat v1.csv - >3.csv
tail -n +2 v1.csv | cat ranks.csv - >4.csv
# A spreadsheet fills the short rows.
for n in 3 4; do awk -F, '{ print $0 (NF == 23 ? "," : "") }' $n.csv >$((n + 2)).csv; done
joined v1.csv ranks.csv
for n in 1 2 3 4 5 6; do joined $n.csv; done
same sed -e '1s/$/,ranks/' -e '2,$s/$/,1/'
same sed -e '1s/$/,/' -e '2,$s/$/,7/'

refused 'line 3: ranks is missing' sed 3s/^1/2/
for n in 0 -2 1.5 two 1000001; do
    refused "line 7: ranks is '$n'" sed "7s/4\$/$n/" ranks.csv
done
refused 'line 7: ranks is missing' sed '7s/,4$//' ranks.csv
refused "more than one column 'ranks'" sed 1s/cpus/ranks/ ranks.csv
for n in 2 3 4; do
    { cat ranks.csv && row strong 24 1 1 | head -c -$n; } >cut.csv
    { "$rill" plot cut.csv >out 2>err && cmp -s cut.svg ranks.svg && grep -q 'line 8: .*cut off' err; } ||
        fail "a row that lost $n bytes was drawn"
done

# The user's words and panels. The legend explains only what is drawn.
says 'MPI|Hybrid|ideal|oversubscribed|Time (s)|Cores|Speed-up|Cores|' \
    ranks.csv --title '' --xlabel Cores --label MPI --label Hybrid --panels time,speed-up
block s1_3 '2 5 5 5 0|4 3.2 3.2 3.2 0|8 4 4 4 1' said.svg
says 'b|oversubscribed|Time (s)|' ranks.csv --title '' --xlabel '' --label '' --label b --panels time
grep -q '^set terminal svg size 432,3[0-9][0-9] ' said.svg || fail 'one panel is not a column'
says 'sum|rill|hand-written OpenMP|oversubscribed|Time (s)|' v1.csv --title '' --xlabel '' --panels time --p blocked
note='Points are medians, and bars span all repetitions.'
says "CG|a|b|oversubscribed|$note|Strong scaling|Time (s)|Weak scaling|Time (s)|" \
    ranks.csv weak.csv --title CG --xlabel '' --label a --label b --panels time
says "CG|solver|ideal|$note|Time (s)|Speed-up|" flat.csv --title CG --xlabel '' --panels time,speed-up
wide=ＷＷＷＷＷＷＷＷＷＷＷＷＷ
says "a|$wide$wide|$wide|Time (s)|" flat.csv --title '' --xlabel '' --label "a $wide$wide$wide" --panels time
expect 1 '--label is given 1 time, but the legend has 2 series' plot ranks.csv --label a
grep -qx '  2 threads a rank' err || fail 'the series are not listed'
expect 1 'given 9 times' plot ranks.csv --label=1 --label=2 --label=3 --label=4 --label=5 --label=6 --label=7 --label=8 --label=9
expect 1 "no bytes for 'solver'" plot v1.csv ranks.csv --panels bandwidth
expect 2 "bandwidth and time, not 'speed'" plot v1.csv --panels time,speed
expect 2 "not ''" plot v1.csv --panels time,
expect 2 'has time twice' plot v1.csv --panels time,efficiency,time
expect 2 '--title can be given only once' plot v1.csv --title a --title b
for flag in title xlabel label; do
    expect 2 "--$flag takes at most 511 bytes, not 512" plot v1.csv --$flag "$(printf %0512d 0)"
done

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
    text=$(printf '%s\n%s\377' "a_b^2 \`touch ran\` @x {/y} \"';" '!touch ran\n & <é')
    expect 0 Wrote plot flat.csv --panels time,speed-up --title "1$text" --label "2$text" --xlabel "3$text"
    for n in 1 2 3; do
        grep -qF ">${n}a_b^2 \`touch ran\` @x {/y} \"'; !touch ran\\n &amp; &lt;é?<" flat.svg || fail "text $n was changed"
    done
    expect 0 Wrote plot v1.csv --workload bandwidth --panels time,bandwidth,speed-up,efficiency -o four.svg
    [ ! -e ran ] || fail 'text was run'
    expect 0 Wrote plot v1.csv -o v1.pdf
    expect 0 Wrote plot v1.csv -o v1.png
    { head -c 4 v1.pdf | grep -q %PDF && head -c 4 v1.png | grep -aq PNG; } || fail 'a wrong format'
    # From 1 to 64 threads, the axis goes by powers of two.
    awk -F, -v OFS=, '$10 == 4 { $10 = 64 } 1' v1.csv >wide.csv
    expect 0 Wrote plot wide.csv
    { grep -qF '>16<' wide.svg && grep -qF '>2<' wide.svg && ! grep -qF '>48<' wide.svg; } ||
        fail 'a linear axis over a wide span'
    { head -n 1 ranks.csv && row strong 128 1 900 && row strong 65536 1 3; } >large.csv
    expect 0 Wrote plot large.csv --panels speed-up,time
    [ "$(grep -c '>128<' large.svg)" = 3 ] || fail 'ticks are not powers of two'
    grep -qF '>10<' large.svg || fail 'a linear axis of time over a wide span'
else
    echo 'skipped drawing: no gnuplot'
fi

[ "$failures" = 0 ]
