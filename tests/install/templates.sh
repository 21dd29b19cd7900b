#!/bin/sh
# The Slurm templates under plain bash, and with the variables that Slurm sets. Runs in the build folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
slurm=$here/../../packaging/slurm
build=$PWD
PATH=$build:$PATH
unset SLURM_JOB_ID SLURM_ARRAY_TASK_ID SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE
cd "$work"
data="my \"data\" \$1.npy" parts='-the parts/of *'
write_sample "$data"

# merges_as COMMAND [OPTION...]: the three parts give what one run does.
merges_as() {
    bash "$slurm/merge.sbatch" 3 "$parts" --json >merged
    rill "$@" --json "$data" | cmp - merged || fail "the merge of $* differs from one run"
}

# lacks K: the merge names that part, and shows nothing.
lacks() {
    refused "$1-of-3.part" bash "$slurm/merge.sbatch" 3 "$parts"
    [ ! -s out ] || fail "a partial result: $(cat out)"
}

# task K ARGUMENT...
task() {
    k=$1
    shift
    SLURM_ARRAY_TASK_ID=$k SLURM_CPUS_PER_TASK=2 bash "$slurm/array.sbatch" 3 "$parts" "$@"
}

summarises bash "$slurm/node.sbatch"
summarises env SLURM_CPUS_PER_TASK=3 bash "$slurm/node.sbatch"
for granted in SLURM_CPUS_PER_TASK=3 SLURM_CPUS_ON_NODE=3; do
    env OMP_NUM_THREADS=7 SLURM_CPUS_ON_NODE=5 $granted bash "$slurm/node.sbatch" topo |
        grep -q '^threads  *3$' || fail "the threads are not $granted"
done
refused absent.npy bash "$slurm/node.sbatch" stats absent.npy

for command in hist top stats; do
    bash "$slurm/array.sbatch" 3 "$parts" $command --slice '..., 1:' "$data"
    merges_as $command --slice '..., 1:'
done

# Each failure follows a whole run, whose parts must not stand in.
refused absent.npy bash "$slurm/array.sbatch" 3 "$parts" stats absent.npy
lacks 0
for k in 2 0 1; do task $k stats "$data"; done
merges_as stats
refused absent.npy task 1 stats absent.npy
lacks 1
task 1 stats "$data"
merges_as stats

refused Usage bash "$slurm/array.sbatch" "$parts" stats --json "$data"
refused Usage bash "$slurm/merge.sbatch" "$parts"
refused Usage bash "$slurm/ranks.sbatch" --ranks 1 -- true
refused Usage bash "$slurm/ranks.sbatch" study --ranks 1 true

if [ ! -x "$build/rill-mpi" ] || ! command -v mpirun >/dev/null; then
    echo 'skipped the MPI template: no rill-mpi or no mpirun'
    exit
fi
use_local_mpi
summarises env RANKS=3 bash "$slurm/mpi.sbatch"
refused absent.npy bash "$slurm/mpi.sbatch" stats absent.npy
quietly bash "$slurm/ranks.sbatch" 'my study' --ranks 1,2 --repeat 1 -- sh -c 'echo >>started'
[ "$(wc -l <started) $(wc -l <'my study.csv')" = '3 3' ] || fail 'the study did not run 1 and 2 ranks'

mkdir mock
cat >mock/srun <<'END'
#!/bin/sh
[ "$1 $OMP_NUM_THREADS" = '--cpus-per-task=2 2' ] || exit 9
shift 2
exec mpirun -np 2 "$@"
END
chmod +x mock/srun
summarises env PATH="$work/mock:$PATH" SLURM_JOB_ID=1 SLURM_CPUS_PER_TASK=2 bash "$slurm/mpi.sbatch"
