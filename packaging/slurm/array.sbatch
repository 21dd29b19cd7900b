#!/bin/bash
# A job array: each of N tasks reads its share and saves a part in FOLDER, for merge.sbatch.
# Ask for each task's CPUs with -c, or Slurm grants one.
#
#   job=$(sbatch --parsable --array=0-15 -c 4 array.sbatch 16 parts stats data.npy)
#   sbatch --dependency="afterok:${job%%;*}" merge.sbatch 16 parts
#
# If a task fails, Slurm cancels the merge. Submit both again, with only that task's number in
# --array and the same N. If a file has changed since, repeat all the tasks.
# Outside an array, as under plain bash, the tasks run in turn:
#
#   bash array.sbatch 16 parts stats data.npy && bash merge.sbatch 16 parts
#
#SBATCH --job-name=rill-part
#SBATCH --ntasks=1
#SBATCH --time=00:30:00
set -euo pipefail

if [[ $# -lt 4 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: array.sbatch N FOLDER stats|hist|top|reduce [OPTION]... FILE..." >&2
    exit 2
fi
n=$1 folder=$2 command=$3
shift 3
first=${SLURM_ARRAY_TASK_ID:-0}
last=${SLURM_ARRAY_TASK_ID:-$((n - 1))}
cpus=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE-}}
if [ -n "$cpus" ]; then export OMP_NUM_THREADS=$cpus; fi

# A task that fails must not leave an earlier run's part in its place.
for ((k = first; k <= last; k++)); do rm -f -- "$folder/$k-of-$n.part"; done
mkdir -p -- "$folder"
for ((k = first; k <= last; k++)); do
    rill "$command" --shard "$k/$n" --save "$folder/$k-of-$n.part" "$@"
done
