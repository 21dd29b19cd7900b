#!/bin/bash
# A scaling study of an MPI program on whole nodes, into NAME.csv, and its figure in NAME.svg if
# there is gnuplot. The options are those of `rill scale`. Do not put srun or mpirun before the program.
#
#   sbatch --nodes 4 ranks.sbatch NAME --ranks 1,2,4,8 --threads 1,16 -- ./solver input
#   bash ranks.sbatch NAME --ranks 1,2 --time-from 'took (.*) s' -- ./solver input
#
# srun spreads a point's ranks over the nodes. It refuses a point that does not fit them, which ends
# the study. If MPI_Init fails, or each rank runs alone, choose an MPI plugin from `srun --mpi=list`.
# Open MPI takes pmix, and MPICH usually pmi2:
#
#   SLURM_MPI_TYPE=pmix sbatch ...
#
#SBATCH --job-name=rill-ranks
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=01:00:00
set -euo pipefail

options=()
while [[ $# -gt 0 && $1 != -- ]]; do
    options+=("$1")
    shift
done
if [[ $# -lt 2 || ${options[0]:--} == -* ]]; then
    echo "Usage: ranks.sbatch NAME --ranks LIST [OPTION]... -- PROGRAM [ARGUMENT]..." >&2
    exit 2
fi
name=${options[0]%.csv}
shift

if [ -n "${SLURM_JOB_ID-}" ]; then
    launcher=(srun -n '{ranks}' -c '{threads}' --cpu-bind=cores)
else
    launcher=(mpirun -np '{ranks}' --bind-to none)
fi
# Either would narrow the study to the places that the submitting shell happened to name.
unset OMP_PLACES GOMP_CPU_AFFINITY
rill scale --output "$name.csv" "${options[@]:1}" -- "${launcher[@]}" "$@"
if command -v gnuplot >/dev/null; then
    rill plot "$name.csv"
else
    echo "There is no gnuplot here. Where there is, run: rill plot $name.csv" >&2
fi
