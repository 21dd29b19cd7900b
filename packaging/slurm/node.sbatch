#!/bin/bash
# rill on one node.
#
#   sbatch node.sbatch stats data.npy     or     bash node.sbatch stats data.npy
#
#SBATCH --job-name=rill
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=16
#SBATCH --time=00:30:00
set -euo pipefail

if [ -n "${SLURM_CPUS_PER_TASK-}" ]; then
    export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=spread
fi
exec rill "$@"
