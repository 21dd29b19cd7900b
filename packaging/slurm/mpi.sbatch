#!/bin/bash
# rill on several nodes, with OpenMP threads in each MPI rank. One rank a socket suits most nodes.
#
#   sbatch mpi.sbatch stats data.npy     or     RANKS=4 bash mpi.sbatch stats data.npy
#
#SBATCH --job-name=rill-mpi
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=16
#SBATCH --time=00:30:00
set -euo pipefail

if [ -n "${SLURM_JOB_ID-}" ]; then
    export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} OMP_PLACES=cores OMP_PROC_BIND=spread
    # Not every srun takes the CPU count from the job. Your site may also need --mpi=pmix.
    exec srun --cpus-per-task="$OMP_NUM_THREADS" --cpu-bind=cores rill-mpi "$@"
fi

# The ranks share this machine's CPUs. Left to itself, mpirun may confine each to one core.
ranks=${RANKS:-2}
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$((($(nproc) + ranks - 1) / ranks))}
exec mpirun -np "$ranks" --bind-to none rill-mpi "$@"
