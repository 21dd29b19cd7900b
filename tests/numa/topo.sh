#!/bin/sh
# rill topo on described machines. Runs in the build folder.
set -eu
unset OMP_PLACES OMP_PROC_BIND OMP_THREAD_LIMIT OMP_CANCELLATION RILL_POOL_MIB
export HWLOC_SYNTHETIC='numa:2 pu:4' OMP_NUM_THREADS=8
failures=0

# expect WORDS [NAME=VALUE]... COMMAND...
expect() {
    words=$1
    shift
    out=$(env "$@" 2>&1) || out="failed: $*"
    case $out in
    *"$words"*) ;;
    *)
        printf 'FAIL: %s\nwanted: %s\n%s\n' "$*" "$words" "$out"
        failures=$((failures + 1))
        ;;
    esac
}

expect 'domain 1         CPUs 4-7, node 1' ./rill topo
expect 'usable_cpus      8 of 8' ./rill topo
expect 'memory_binding   no' ./rill topo
expect 'cancellation     yes' OMP_CANCELLATION=true ./rill topo
expect 'isa              portable' RILL_ISA=portable ./rill topo
expect 'pool_limit       7 MiB' RILL_POOL_MIB=7 ./rill topo
expect 'warning: RILL_POOL_MIB is not' RILL_POOL_MIB=7G ./rill topo
expect 'Lower OMP_NUM_THREADS' OMP_NUM_THREADS=9 ./rill topo
expect 'fewer threads than domains' OMP_NUM_THREADS=1 ./rill topo
expect '"thread_binding": "spread"' OMP_PROC_BIND=spread ./rill topo --json
expect '"code": "primary"' OMP_PROC_BIND=master ./rill topo --json
expect '{"cpus": 4, "cpu_list": "4-7", "node": 1, "distances": []}]' ./rill topo --json
expect '"warnings": [{"code": "described"' ./rill topo --json
expect '"node": null' -u HWLOC_SYNTHETIC HWLOC_COMPONENTS=stop ./rill topo --json

# Eight threads on the one CPU that a launcher left them.
cpu=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)
expect 'mpirun --bind-to none' HWLOC_SYNTHETIC="pu:$((cpu + 2))" HWLOC_THISSYSTEM=1 \
    taskset -c "$cpu" ./rill topo

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

# put FILE LINE...
put() {
    file=$root/$1
    shift
    mkdir -p "${file%/*}"
    printf '%s\n' "$@" >"$file"
}

# quota CPUS THREADS: the warning names that quota, or there is none.
quota() {
    got=$(OMP_NUM_THREADS=$2 HWLOC_FSROOT=$root ./rill topo --json 2>/dev/null) || got='"cpu_quota" of failure is below'
    got=$(echo "$got" | sed -n 's/.*"cpu_quota".* of \(.*\) is below.*/\1/p')
    if [ "${got:-none}" != "$1" ]; then
        echo "FAIL: a quota of ${got:-none} for $2 threads; wanted $1"
        failures=$((failures + 1))
    fi
}

quota none 8
put proc/self/cgroup 0::/job/step:0/task
put proc/self/mountinfo '1 0 8:1 / / rw - ext4 /dev/root rw' 'damaged - cgroup2' '' \
    '2 1 0:2 / /c\040g rw shared:4 - cgroup2 cgroup2 rw'
put cpu.max '1 100000'
put 'c g/job/step:0/task/cpu.max' 'max 100000'
quota none 8
put 'c g/job/step:0/cpu.max' '400000 100000'
quota 4 5
quota none 4
put 'c g/job/cpu.max' '75000 50000'
quota 1.5 2
expect "warning: a cgroup's CPU quota of 1.5 is below" HWLOC_FSROOT="$root" ./rill topo
put 'c g/job/cpu.max' '75000 0'
quota 4 8
# A container sees its own cgroup as the top, and none outside it.
put 'c g/cpu.max' '200000 100000'
put proc/self/cgroup 0::/
quota 2 8
put proc/self/cgroup 0::/../other
quota none 8

put proc/self/cgroup 3:cpuset:/slow 2:cpuacct,cpu:/box/job damaged 0::/
put proc/self/mountinfo '2 1 0:2 /box /cpu rw - cgroup cgroup rw,cpuacct,cpu' \
    '3 1 0:2 /bo /other rw - cgroup cgroup rw,cpuacct,cpu' '4 1 0:3 / /other rw - cgroup cgroup rw,cpuset'
for group in cpu/job:-1 cpu:300000 other:1000; do
    put "${group%:*}/cpu.cfs_quota_us" "${group#*:}"
    put "${group%:*}/cpu.cfs_period_us" 100000
done
quota 3 8
put cpu/job/cpu.cfs_quota_us 50000
quota 0.5 1

[ "$failures" = 0 ]
