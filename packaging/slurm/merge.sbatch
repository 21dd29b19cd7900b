#!/bin/bash
# Prints the result of array.sbatch, which shows how to submit both. If any of the N parts is
# missing or damaged, or a file changed between two tasks, it names the part and prints no result.
#
#SBATCH --job-name=rill-merge
#SBATCH --ntasks=1
#SBATCH --time=00:10:00
#SBATCH --kill-on-invalid-dep=yes
set -euo pipefail

if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: merge.sbatch N FOLDER [--json] [-o FILE] [--ignore-times]" >&2
    exit 2
fi
n=$1 folder=$2
shift 2
cpus=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE-}}
if [ -n "$cpus" ]; then export OMP_NUM_THREADS=$cpus; fi

parts=()
for ((k = 0; k < n; k++)); do parts+=("$folder/$k-of-$n.part"); done
exec rill merge "$@" -- "${parts[@]}"
