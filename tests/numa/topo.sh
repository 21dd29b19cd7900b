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

[ "$failures" = 0 ]
