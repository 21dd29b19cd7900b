#!/bin/bash
# rill on one node. Ask for CPUs with -c, or for all with --exclusive, or Slurm grants one.
#
#   sbatch -c 16 node.sbatch stats data.npy     or     bash node.sbatch stats data.npy
#
#SBATCH --job-name=rill
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --time=00:30:00
set -euo pipefail

cpus=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE-}}
if [ -n "$cpus" ]; then export OMP_NUM_THREADS=$cpus OMP_PLACES=cores OMP_PROC_BIND=spread; fi
exec rill "$@"
