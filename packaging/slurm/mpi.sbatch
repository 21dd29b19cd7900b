#!/bin/bash
# rill on several nodes, with OpenMP threads in each MPI rank. One rank a socket suits most nodes.
# Ask for the ranks and the CPUs of each, or Slurm grants one rank with one CPU.
#
#   sbatch --nodes 4 --ntasks-per-node 2 -c 16 mpi.sbatch stats data.npy
#   RANKS=4 bash mpi.sbatch stats data.npy
#
# If MPI_Init fails, or every rank prints the result, srun's default MPI plugin does not suit your
# MPI. `srun --mpi=list` names the others. Open MPI takes pmix, and MPICH usually pmi2:
#
#   SLURM_MPI_TYPE=pmix sbatch ...
#
#SBATCH --job-name=rill-mpi
#SBATCH --time=00:30:00
set -euo pipefail

if [ -n "${SLURM_JOB_ID-}" ]; then
    export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} OMP_PLACES=cores OMP_PROC_BIND=spread
    # Not every srun takes the CPU count from the job.
    exec srun --cpus-per-task="$OMP_NUM_THREADS" --cpu-bind=cores rill-mpi "$@"
fi

# The ranks share this machine's CPUs. Left to itself, mpirun may confine each to one core.
ranks=${RANKS:-2}
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$((($(nproc) + ranks - 1) / ranks))}
exec mpirun -np "$ranks" --bind-to none rill-mpi "$@"
