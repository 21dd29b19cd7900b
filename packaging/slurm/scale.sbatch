#!/bin/bash
# A scaling study on a whole node, into NAME.csv, and its figure in NAME.svg if there is gnuplot.
# The other arguments are those of `rill scale`. Do not put srun before the command.
#
#   sbatch scale.sbatch NAME                                   the built-in workloads
#   sbatch scale.sbatch NAME --repeat 5 -- ./program input     or     bash scale.sbatch NAME ...
#
#SBATCH --job-name=rill-scale
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=01:00:00
set -euo pipefail

if [[ $# -lt 1 || $1 == -* ]]; then
    echo "Usage: scale.sbatch NAME [OPTION]... [-- COMMAND [ARGUMENT]...]" >&2
    exit 2
fi
name=${1%.csv}
shift

# Either would narrow the study to the places that the submitting shell happened to name.
unset OMP_PLACES GOMP_CPU_AFFINITY
rill topo
rill scale --output "$name.csv" "$@"
if command -v gnuplot >/dev/null; then
    rill plot "$name.csv"
else
    echo "There is no gnuplot here. Where there is, run: rill plot $name.csv" >&2
fi
