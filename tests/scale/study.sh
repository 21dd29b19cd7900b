#!/bin/sh
# rill scale, on tiny sizes. Runs in the build folder.
# shellcheck disable=SC2016 # The commands under study expand their own variables.
set -u
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"
unset OMP_NUM_THREADS OMP_THREAD_LIMIT OMP_PROC_BIND OMP_PLACES SLURM_JOB_CPUS_PER_NODE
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
    awk -F, 'NF != 24 { print }' s.csv | is 'a broken row' ''
    [ -z "$(tail -c 1 s.csv)" ] || fail 'the last row is cut off'
}

# Built-in workloads. Each worker also checks rill's result against the loop's.
once 0 'rill gave the same bits' --size 5003 --threads 1,3 --placement serial,blocked,interleaved
whole_rows
head -n 1 s.csv | is header "$(head -n 1 "$source/tests/scale/fixtures/v1.csv"),ranks"
cells 1,24 | uniq | is 'format and ranks' 1,1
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

# Ranks.
study 0 '3 ranks of 2 threads' --ranks 3,1 --threads 1,2 --mode weak --size 10 --repeat 1 -- \
    sh -c 'echo "$RILL_SCALE_RANKS/$OMP_NUM_THREADS/$OMP_PROC_BIND${OMP_PLACES-}=$0" >>log' '{ranks}/{factor}/{size}'
is 'what ranks are told' '1/1/false=1/1/10 1/2/false=1/2/20 3/1/false=3/3/30 3/2/false=3/6/60' <log
cells 1,10,24 | is 'format, threads and ranks' '1,1,1 1,2,1 2,1,3 2,2,3'
study 0 'same bits at every count of ranks' --ranks 1,2 --repeat 1 true '{ranks}'
cells 7,10 | is 'defaults under --ranks' 'none,1 none,1'
study 0 'Bits differ between counts of ranks and threads: echo' --ranks 1,2 echo '{ranks}'
study 0 'Bits differ between counts' --ranks 1,2 --threads 1,2 --mode weak --repeat 1 echo '{ranks}'
study 0 'same bits' --ranks 1,2 --threads 1,2 --mode weak --repeat 1 sh -c 'echo {size} # {ranks}'
SLURM_JOB_CPUS_PER_NODE='72(x2),36' study 0 '(oversubscribed)' --ranks 90,91 --threads 2 --repeat 1 true '{ranks}'
cells 11,12 | is 'an allocation' '180,0 180,1'
SLURM_JOB_CPUS_PER_NODE=5000 once 0 seconds --threads 1 true
cells 11 | is 'CPUs without --ranks' "$(nproc)"
for list in x 0 '4(x2' '4(x0)' '4,' '4 4' -4 '99999(x99999)'; do
    SLURM_JOB_CPUS_PER_NODE=$list study 0 'is no list' --ranks 1 --repeat 1 true '{ranks}'
    cells 11 | is "CPUs under $list" "$(nproc)"
done
unset SLURM_JOB_CPUS_PER_NODE

# hints WANTED ARGUMENT...: the first two words of each
mkdir bin
printf '#!/bin/sh\n' >bin/mpirun
chmod +x bin/mpirun
cp bin/mpirun bin/srun
unset OMPI_MCA_hwloc_base_binding_policy
hints() {
    wanted=$1
    shift
    study 0 seconds --repeat 1 --threads 2 "$@"
    sed -n '/^\[/q; p' err | cut -d ' ' -f 2,3 | is "the hints for $*" "$wanted"
}
hints '{threads} also' bin/mpirun -np '{threads}' x
hints '{threads} also' env bin/srun '--ntasks={threads}' x
hints '' bin/srun -n 1 -c '{threads}' x
hints '' echo -n '{threads}'
hints 'the launcher' --ranks 2 bin/mpirun -np '{ranks}' x
hints 'srun may' --ranks 2 bin/srun '-n{ranks}' x
hints '' --ranks 2 bin/mpirun --bind-to none -np '{ranks}' x
hints '--binding puts' --ranks 2 --binding close bin/mpirun --bind-to none -np '{ranks}' x
hints '' --ranks 2 --binding close bin/mpirun --map-by 'slot:PE={threads}' -np '{ranks}' x
hints '' --ranks 2 --binding close bin/srun -n '{ranks}' -c '{threads}' x

# Times from the output. Amdahl's law with a serial fraction of 0.1, and a line from each rank.
printf %s 'BEGIN { for (r = 1; r <= n; r++) printf "took %g s\r\n", (1 + 9 / p) / r; printf "foobar" }' >law
SLURM_JOB_CPUS_PER_NODE=4 study 0 'same bits' --ranks 1,2 --threads 1,2 --repeat 1 --time-from 'took (.*) s' \
    sh -c 'awk -v n={ranks} -v p=$(({ranks} * {threads})) -f law'
cells 18 | uniq | is 'the hash without times' 0x85944171f73967e8
sed -n 2,6p out | xargs | is 'the table' "ranks threads seconds speed-up efficiency serial \
1 1 10.000000 1.00 100% - 1 2 5.500000 1.82 91% 0.100 2 1 5.500000 1.82 91% 0.100 2 2 3.250000 3.08 77% 0.100"

# prints STATUS WORDS REGEX TEXT
prints() {
    printf '%b' "$4" >text
    once "$1" "$2" --threads 1 --time-from "$3" cat text
}
# takes SECONDS REGEX TEXT
takes() {
    prints 0 seconds "$2" "$3"
    cells 14 | is "the time in $3" "$1"
}
takes 15 'T =(.*)$' ' T =   0.15D+02 \r\n'
takes 0.002 '^t (.*)' '10%\r20%\rt 2e-3'
takes 3 't (.*)' 't 0\nt 3\nt 2\n'
takes 4 't (.*)' '\0\0377 t 4\0\n'
takes 1.5 '([0-9.]+),' '1.5,2.5\n'
takes 2.5 ',([0-9.]+)' '4,2.5\n'
takes 7 '([0-9]+)s' 'solve-7s.\n'
grep -q 'No bits were compared' out || fail 'bits of no results were compared'
takes 5 't (.*)' "$(printf '%070000d' 0)\nt 5\n"
takes 6 't (.*)' "$(printf '%065533d' 0 | tr 0 '\n')t 6\n"
once 0 'took 8 s' --threads 1 --time-from 'took (.*) s' sh -c 'printf foobar; printf "took 8 s" >&2'
cells 14,18 | is 'a time on standard error' 8,0x85944171f73967e8
for value in '' -1 nan inf 1e99 0x10 1,5 1:30 '2 ms' '****'; do
    prints 1 "found '$value', which is not a number" 't(.*)' "t $value\n"
done
prints 1 "found '', which is not" 't|(u)' t
for value in 1.5e-03 1.5D+02 1,5; do
    prints 1 'only part of a number' 't ([0-9.]+)' "t $value s"
    prints 1 'only part of a number' '([0-9.]+) s' "t $value s"
done
prints 1 'only part of a number' '([0-9.]+) s' 't -1.5 s'
prints 1 'only part of a number' 't.*([0-9.]+)' 't 1.25'
prints 1 'only part of a number' 't ([0-9]+)' 't 1.25'
prints 1 'a time of 0 seconds' 't (.*)' 't 0.00'
prints 1 'output was empty' 't (.*)' ''
prints 1 'over 4096 bytes' 't (.*)' "$(printf '%04094d' 0)t 5"
prints 1 'matches no line' 't (.*)' "$(seq 1000)\n\033[2J\0377\r\n"
tail -n +3 err | tr -d ' ' | is "the output's end" "$(seq -s ' ' 992 1000)"' \x1b[2J\xff'
[ ! -e s.csv ] || fail 'a run without a time left a row'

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
for list in 0 '1, 2' 1000001 1-5000; do expect 2 '--ranks takes' scale --ranks "$list" true '{ranks}'; done
expect 2 'needs a command with {ranks}' scale --ranks 2
expect 2 'needs a command with {ranks}' scale --ranks 2 true
expect 2 '{ranks} needs --ranks' scale true '-n{ranks}'
expect 2 'past 2^63' scale --ranks 10000 --size 1e15 --mode weak true '{ranks}'
expect 2 '--time-from needs a command' scale --time-from '(.*)'
expect 2 'no group' scale --time-from 'took .*' true
expect 2 'takes an extended regular expression' scale --time-from '(' true
study 0 'wrote 2 rows' --t 3 --r 1 true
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
