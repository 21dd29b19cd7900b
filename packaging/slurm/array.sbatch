#!/bin/bash
# A job array: each of N tasks reads its share and saves a part in FOLDER, for merge.sbatch.
#
#   job=$(sbatch --parsable --array=0-15 array.sbatch 16 parts stats data.npy)
#   sbatch --dependency="afterok:${job%%;*}" merge.sbatch 16 parts
#
# To repeat a task that failed, give only its number to --array, and the same N. If a file has
# changed since, repeat them all. Outside an array, as under plain bash, the tasks run in turn:
#
#   bash array.sbatch 16 parts stats data.npy && bash merge.sbatch 16 parts
#
#SBATCH --job-name=rill-part
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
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
if [ -n "${SLURM_CPUS_PER_TASK-}" ]; then export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK; fi

# A task that fails must not leave an earlier run's part in its place.
for ((k = first; k <= last; k++)); do rm -f -- "$folder/$k-of-$n.part"; done
mkdir -p -- "$folder"
for ((k = first; k <= last; k++)); do
    rill "$command" --shard "$k/$n" --save "$folder/$k-of-$n.part" "$@"
done
