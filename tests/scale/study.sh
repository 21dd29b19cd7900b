#!/bin/sh
# rill scale, on tiny sizes. Runs in the build folder.
# shellcheck disable=SC2016 # The commands under study expand their own variables.
set -u
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"
unset OMP_NUM_THREADS OMP_THREAD_LIMIT OMP_PROC_BIND OMP_PLACES
export OMP_WAIT_POLICY=passive

# study STATUS WORDS ARGUMENT...: into a new s.csv. The words are in either output.
study() {
    want=$1 words=$2 got=0
    shift 2
    rm -f s.csv log
    "$rill" scale -o s.csv "$@" >out 2>err || got=$?
    { [ "$got" = "$want" ] && cat out err | grep -qF -- "$words"; } ||
        fail "rill scale $*: status $got; wanted $want and: $words"
}

# once STATUS WORDS ARGUMENT...
once() {
    want=$1 words=$2
    shift 2
    study "$want" "$words" --repeat 1 --binding close "$@"
}

# is WHAT WANTED: the lines of standard input, joined by spaces
is() {
    got=$(paste -sd ' ' -)
    [ "$got" = "$2" ] || echo "$1 is '$got', not '$2'" | tee -a wrong
}

cells() {
    tail -n +2 s.csv | cut -d, -f"$1"
}

whole_rows() {
    awk -F, 'NF != 23 { print }' s.csv | is 'a broken row' ''
    [ -z "$(tail -c 1 s.csv)" ] || fail 'the last row is cut off'
}

# Built-in workloads. Each worker also checks rill's result against the loop's.
once 0 'rill gave the same bits' --size 5003 --threads 1,3 --placement serial,blocked,interleaved
whole_rows
head -n 1 s.csv | is header "$(head -n 1 "$source/tests/scale/fixtures/v1.csv")"
cells 1 | wc -l | is rows $((13 * 2 * 2 * 3))
cells 4 | uniq | head -n 7 | is workloads 'bandwidth sum filter-map-sum dot histogram group sort'
cells 4,6,10,15,16 | grep ^dot | sort -u |
    is sizes 'dot,strong,1,5003,80048 dot,strong,3,5003,80048 dot,weak,1,5003,80048 dot,weak,3,15009,240144'
cells 4,5,6,18 | grep rill,strong | cut -d, -f4 | sort -u | wc -l | is 'different results' 6
for isa in portable avx2; do
    RILL_ISA=$isa once 0 dot --size 999 --threads 2 --mode weak --placement blocked --workload dot,filter-map-sum
    cells 4 | uniq | is workloads 'bandwidth filter-map-sum dot'
done
once 0 sort --size 1 --threads 3 --mode strong --placement blocked
if grep -q ' 0\.0000[0-9][0-9] ' out; then fail 'a brief time lost its digits'; fi
study 1 'MiB of memory' --size 1e15

# What a command is told, and the order of the points.
study 0 'same bits' --threads 2,1 --mode weak,strong --binding spread --placement serial --size 10 --repeat 2 -- \
    sh -c 'echo "$OMP_NUM_THREADS/$RILL_SCALE_FACTOR/$RILL_SCALE_SIZE=$0" >>log' '{threads}/{factor}/{size}'
round='1/1/10=1/1/10 2/1/10=2/1/10 1/1/10=1/1/10 2/2/20=2/2/20'
is sizes "$round $round" <log
OMP_PLACES=threads study 0 seconds --threads 1 --repeat 1 --binding close,spread,none --placement interleaved -- \
    sh -c 'echo "$OMP_PROC_BIND/${OMP_PLACES-}/$RILL_SCALE_PLACEMENT/$0" >>log' '{placement}{x}'
is bindings 'close/cores/interleaved/interleaved{x} spread/cores/interleaved/interleaved{x} false//interleaved/interleaved{x}' <log
unset OMP_PLACES
once 0 'on 2 threads is taken as 2' --threads 9,2-3,3-8:2 true
cells 10 | is threads '2 3 5 7 9'

# Children get the job's CPUs: no fewer, and no more.
OMP_PROC_BIND=true once 0 seconds --threads 1 sh -c 'grep Cpus_allowed_list /proc/self/status >log'
is CPUs "$(grep Cpus_allowed_list /proc/self/status)" <log
unset OMP_PROC_BIND
cpu=$(sed 's/.*[^0-9]//' log)
rm s.csv
taskset -c "$cpu" "$rill" scale -o s.csv --threads 1,2 --repeat 1 --binding close \
    sh -c 'grep Cpus_allowed_list /proc/self/status | cut -f2 >log' >out 2>err
is CPUs "$cpu" <log
cells 10-12 | is oversubscription '1,1,0 2,1,1'
grep -q '^ *2\* ' out || fail 'no mark on the oversubscribed point'

# Bits. This is the published FNV-1a hash of "foobar".
once 0 'same bits' --threads 1,2 printf foobar
cells 18 | uniq | is hash 0x85944171f73967e8
once 0 'Bits differ between thread counts: echo {threads}' --threads 1,2 echo '{threads}'
study 0 'Bits differ from run to run' --threads 1 sh -c 'echo >>log; cat log'
once 0 seconds --threads 1 head -c 1000000 /dev/zero

# Text stays text.
ln -s "$(command -v sh)" ./=sum
PATH=$PWD:$PATH SLURM_JOB_ID='@a,"b"' once 0 seconds --threads 1 =sum -c : 'x y'
grep -qF ",\"'=sum -c : 'x y'\",command," s.csv || fail "the command: $(cat s.csv)"
grep -qF ",\"'@a,\"\"b\"\"\"," s.csv || fail "the job: $(cat s.csv)"

# Failures keep the rows so far.
once 1 'cannot run ./absent: No such file' ./absent
[ ! -e s.csv ] || fail 'an empty study was left'
once 1 'sh failed with status 3' --threads 1-3 sh -c '[ {threads} = 1 ] || exit 3'
cells 10 | is threads 1
once 1 'killed by signal 9' sh -c 'kill -9 $$'
once 1 'killed by signal 13' sh -c 'kill -PIPE $$'

# The child asks for the study's end itself. The pipe closes only when its own child has gone too.
mkfifo pipe
timeout 20 cat pipe &
once 143 'incomplete; wrote 1 row' --threads 1,2 sh -c '[ {threads} = 1 ] || { exec 4>pipe; trap "kill $PPID; exit" TERM; sleep 60 & kill $PPID; wait; }' 2>/dev/null
wait $! || fail 'a child outlived the study'
cells 10 | is threads 1
whole_rows

# Files.
cp s.csv before.csv
expect 1 'already there' scale -o s.csv true
cmp s.csv before.csv || fail 'an earlier study changed'
for n in 1 2; do "$rill" scale --threads $n --repeat 1 true >out 2>err; done
tail -qn 1 study.csv study-2.csv | cut -d, -f10 | is 'default files' '1 2'
expect 1 'No space left' scale -o /dev/full true
expect 1 'No such file' scale -o absent/s.csv true
rm s.csv
(ulimit -f 2 && "$rill" scale -o s.csv --repeat 50 true 2>&1 || echo "status $?") | tail -n 1 |
    is 'a full file' 'status 1'
whole_rows

for list in 0 '' '1,' 2-1 1-4:0 1:2 4097 -1 1x; do expect 2 '--threads takes' scale --threads "$list"; done
for size in 0 1.5 nan 1e16 x; do expect 2 '--size takes' scale --size $size; done
expect 2 "no choice 'fast'" scale --mode strong,fast
expect 2 "no choice ''" scale --workload sum,
expect 2 'only once' scale --mode weak --mode strong
expect 2 'does not go with a command' scale --workload sum true
expect 2 'needs a value' scale --size
expect 2 'no command follows' scale --size 1 --
OMP_THREAD_LIMIT=2 expect 2 'forbids 3 threads' scale --threads 3

PATH=$build:$PATH bash "$source/packaging/slurm/scale.sbatch" 'my job' --threads 1,2 --repeat 1 -- true >out 2>err ||
    fail 'the Slurm template'
wc -l <'my job.csv' | is "the template's lines" 5
! command -v gnuplot >/dev/null || [ -s 'my job.svg' ] || fail 'the template drew nothing'

[ "$failures" = 0 ] && [ ! -e wrong ]
