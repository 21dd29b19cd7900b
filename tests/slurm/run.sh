#!/bin/sh
# Usage, in the build folder: run.sh TEMPLATE...
# Submits the templates to a Slurm of its own, or says what that lacks. MPI_PLUGIN is srun's --mpi.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$PWD:$PATH:/usr/sbin:/sbin

skip() {
    echo "skipped Slurm, $*"
    exit 0
}

for program in slurmctld slurmd sbatch munged mungekey; do
    command -v $program >/dev/null ||
        skip "which is not installed: there is no $program. Debian has slurmctld, slurmd and munge."
done
for program in unshare setpriv lscpu ip ps; do
    command -v $program >/dev/null || skip "which needs $program, of util-linux, iproute2 or procps."
done
unset OMP_NUM_THREADS OMP_THREAD_LIMIT
if [ "$(lscpu --parse=core | grep -v "^#" | sort -u | wc -l)" -lt 2 ] ||
    [ "$(nproc)" != "$(getconf _NPROCESSORS_ONLN)" ]; then
    skip "which needs all of a machine's CPUs, and at least two cores."
fi

# The cluster has a network of only a loopback, so every port is free and no other Slurm is in reach.
# Its processes, even those that Slurm detaches, end with the first one.
isolate='unshare --map-user=65534 --map-group=65534 --keep-caps --net --uts --pid --mount-proc --kill-child'
why=$($isolate ip link set lo up 2>&1) || skip "which needs root, or leave to make user namespaces: $why"

stop() {
    trap '' HUP INT TERM
    if [ -n "$cluster" ]; then
        first=$(ps -o pid= --ppid "$cluster") || first=$cluster
        kill -KILL $((first)) 2>/dev/null || :
        wait "$cluster" || :
    fi
    rm -rf "$scratch"
}

# Not in TMPDIR, since the path of a socket must be short.
scratch=$(mktemp -d /tmp/rill-slurm.XXXXXX) cluster=
trap stop EXIT
trap 'exit 1' HUP INT TERM
mkdir "$scratch/templates"
cp "$@" "$scratch/templates"

# shellcheck disable=SC2086 # A list of words.
env -i PATH="$PATH" LD_LIBRARY_PATH="${LD_LIBRARY_PATH-}" HOME="$scratch" TMPDIR="$scratch" \
    MPI_PLUGIN="${MPI_PLUGIN:-pmix}" setpriv --pdeathsig KILL $isolate \
    sh "$here/jobs.sh" "$scratch/templates" &
cluster=$!
status=0
wait "$cluster" || status=$?
cluster=
[ $status = 0 ]
