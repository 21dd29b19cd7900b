#!/bin/sh
# Parts and ranks that saw one file at different times, and copies. Runs in the build folder.
set -eu
# shellcheck source=tests/tool/common.sh
. "${srcdir:-.}/tests/tool/common.sh"
nfs=KIND=6969 lustre=KIND=bd00bd0

# written FILE SECONDS: writes at byte 5000, which is outside the sample that labels hold.
written() {
    printf %s "$2" | dd of="$1" bs=1 seek=5000 conv=notrunc 2>err
    touch -d "@$2" "$1"
}

npy a.npy "'|u1'" '(500, 400)' ''
head -c 200000 /dev/zero >>a.npy
npy w.npy "'|u1'" '(400,)' ''
sample bytes 1 100
cat bytes >>w.npy
odd=$(printf 'b %%41\f\n.npy')
cp a.npy "$odd"

for command in stats hist top 'reduce --over 1 --weights w.npy'; do
    written a.npy 86400
    # shellcheck disable=SC2086 # A list of words.
    set -- $command "$odd" a.npy
    "$rill" "$@" --shard 0/2 --save p0
    written a.npy 86461
    "$rill" "$@" --json >want
    "$rill" "$@" --shard 1/2 --save p1
    expect 1 'a.npy: has changed: p0 saw it as modified at 1970-01-02 00:00:00.000000000 UTC, and p1 at 1970-01-02 00:01:01.000000000 UTC' \
        merge p0 p1
    { "$rill" merge --ignore-times --json p1 p0 >out 2>err && cmp want out; } || fail "going on after $command"
    "$rill" "$@" --shard 0/2 --save p0
    { "$rill" merge --json p1 p0 >out 2>err && cmp want out; } || fail "$command, with the stale part redone"
done
touch -d @5 w.npy
"$rill" "$@" --shard 1/2 --save p1
expect 1 'w.npy: has changed' merge p0 p1 -o mean.npy
[ ! -e mean.npy ] || fail 'a refused merge wrote its result'
touch -d @5 "$odd"
"$rill" "$@" --shard 1/2 --save p1
expect 1 'b %41\x0c\x0a.npy: has changed' merge p0 p1
"$rill" stats "$odd" a.npy --shard 1/2 --save p1
expect 1 'another job' merge --ignore-times p0 p1
expect 1 'another job' merge p0 p1

# saves K FILE [SETTING...]: shard K of 3, on the node that the settings make
saves() {
    k=$1 file=$2
    shift 2
    env "$@" "$build/tests/tool/on_node" stats "$file" --shard "$k/3" --save "p$k"
}

# pair SAME|COPIES CHANGE FILE 'SETTINGS' FILE 'SETTINGS': the last two shards, with a command
# between them. The first shard has read another copy.
# shellcheck disable=SC2086 # Lists of words.
pair() {
    rm -rf d e
    mkdir d e
    cp -p a.npy d
    saves 1 "$3" $4
    eval "$2"
    written "$5" 99999
    saves 2 "$5" $6
    if [ "$1" = SAME ]; then
        expect 1 'p1 saw it' merge p0 p1 p2
    else
        expect 0 200000 merge p0 p1 p2
    fi
}

saves 0 a.npy NODE=9
for kind in '' $nfs; do
    pair SAME : d/a.npy "$kind" "$PWD/e/../d/a.npy" "$kind"
    pair SAME 'cp a.npy e && mv e/a.npy d' d/a.npy "$kind" d/a.npy "$kind"
    pair SAME 'mv d/a.npy e' d/a.npy "$kind" e/a.npy "$kind"
    pair COPIES 'cp a.npy e' d/a.npy "$kind" e/a.npy "$kind"
    pair COPIES 'cp a.npy e' d/a.npy "$kind INODE=7" e/a.npy "$kind INODE=7 BORN=1"
done
# Nodes that are installed alike, tasks that each have a /tmp, and two disks of a node.
pair COPIES : d/a.npy NODE=1 d/a.npy NODE=2
pair COPIES : d/a.npy BORN=1 d/a.npy BORN=2
pair COPIES 'cp a.npy e' d/a.npy 'INODE=2 DEVICE=1' e/a.npy 'INODE=2 DEVICE=2'
# Clients of one file system: with other devices, another mount point, and a folder made anew.
pair SAME : d/a.npy "$lustre NODE=1 DEVICE=1" d/a.npy "$lustre NODE=2 DEVICE=2 BORN=1"
pair SAME 'ln d/a.npy e' d/a.npy "$nfs NODE=1 DEVICE=1" e/a.npy "$nfs NODE=2 DEVICE=2"
pair SAME 'rm -r d && mkdir d && cp a.npy d' d/a.npy "$nfs INODE=1" d/a.npy "$nfs INODE=2 NODE=2"

saves 0 a.npy $nfs NANOSECONDS=0
saves 1 a.npy $nfs NANOSECONDS=123456789
saves 2 a.npy $nfs NANOSECONDS=123456000
expect 0 200000 merge p0 p1 p2
expect 0 200000 merge p1 p2 p0
saves 2 a.npy $nfs NANOSECONDS=123456788
expect 1 '.123456789 UTC, and p2 at 1970-01-02 00:01:01.123456788' merge p0 p1 p2
expect 1 'p2 saw it' merge p2 p0 p1

# What a part saw must outlast the growth of the table.
mkdir many
for k in $(seq 40); do cp w.npy "many/$k"; done
"$rill" stats many/* --shard 0/2 --save p0
touch -d @5 many/1
"$rill" stats many/* --shard 1/2 --save p1
expect 1 'many/1: has changed' merge p0 p1

# ranks 'SETTINGS' 'SETTINGS' ARGUMENT...
# shellcheck disable=SC2086 # Lists of words.
ranks() {
    first=$1 second=$2 tool=$build/tests/tool/on_nodes
    shift 2
    ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0" timeout 120 mpirun \
        -np 1 env $first "$tool" "$@" : -np 1 env $second "$tool" "$@" >out 2>err
}

if [ -x "$build/tests/tool/on_nodes" ] && command -v mpirun >/dev/null; then
    early="$nfs NODE=1 NANOSECONDS=1" late="$nfs NODE=2 NANOSECONDS=2"
    { ! ranks "$early" "$late" hist a.npy && has out '' && has err 'a.npy: has changed: rank 0 saw it' &&
        has err 'and rank 1 at'; } || fail 'ranks at different times'
    { ! ranks "$early" "$late" reduce --over 1 --weights w.npy a.npy "$odd" && has err 'w.npy: has changed'; } ||
        fail 'weights at different times'
    { ranks "$early" "$late" stats --ignore-times a.npy && has out 200000; } || fail 'ranks that go on'
    { ranks 'NODE=1 NANOSECONDS=1' 'NODE=2 NANOSECONDS=2' stats a.npy && has out 200000; } ||
        fail 'ranks with copies'
fi
[ $failures = 0 ]
