#!/bin/sh
# Today's tool must merge the parts and plot the study that a release's tool saves, with the same
# results. check.sh runs this in the release's folder.
# shellcheck disable=SC2154 # check.sh sets them.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/../install/common.sh"
old=$PWD
cd "$work"
export OMP_WAIT_POLICY=passive

released() {
    LD_LIBRARY_PATH="$old/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$old/released/rill" "$@"
}

# merges ARGUMENT...: also when today's tool redoes one of the parts.
merges() {
    rm -f part*
    for k in 0 1 2; do quietly released "$@" --shard $k/3 --save part$k; done
    released "$@" --json >wanted
    quietly "$today/rill" "$@" --shard 1/3 --save part-redone
    for middle in part1 part-redone; do
        "$today/rill" merge --json part2 part0 $middle >merged || fail "merging the parts of: $*"
        diff wanted merged || fail "$release (<) and today's merge (>) differ for: $*"
    done
}

# plotted COMMAND...: the numbers that it gives to gnuplot.
plotted() (
    PATH=$work/mock:$PATH
    quietly "$@" plot study.csv -o script.svg
    grep '^[0-9]' script.svg || fail "$* plotted no points"
)

merges stats --dtype f32 "$noise"
merges stats --dtype f64 "$noise"
merges stats --dtype i64 "$noise"
merges hist --dtype i16 --bins 7 "$noise"
merges top --dtype f32 --count 30 "$noise"
echo "ok: the parts that $release saves"

quietly released scale --threads 1,2 --size 2000 --repeat 2 --binding none --workload sum,sort -o study.csv
mkdir mock
printf '#!/bin/sh\nexec cat\n' >mock/gnuplot
chmod +x mock/gnuplot
plotted released >wanted
plotted "$today/rill" >points
diff wanted points || fail "$release (<) and today (>) plot different points"
quietly "$today/rill" plot study.csv -o study.svg
grep -q '</svg>' study.svg || fail 'study.svg is not a figure'
echo "ok: the study that $release saves"
