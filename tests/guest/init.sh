#!/bin/sh
# The guest's first process. boot.sh looks for the line that it prints on success.
export PATH=/bin LD_LIBRARY_PATH=/lib OMP_WAIT_POLICY=passive
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev

passed=true
run() {
    echo "-- $*"
    env "$@" || passed=false
}

run OMP_PROC_BIND=spread proof bound
run proof unbound
# CPUs 1 and 2, which are on different nodes of every machine.
run taskset 6 proof masked
run OMP_PROC_BIND=spread taskset 6 proof masked

nodes=/sys/devices/system/node
if $passed; then
    echo "All passed with CPUs on $(cat $nodes/has_cpu), memory on $(cat $nodes/has_memory)"
fi
# Setting the terminal's mode waits for its output to drain.
stty onlcr
poweroff -f
