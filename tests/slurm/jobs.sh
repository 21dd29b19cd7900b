#!/bin/sh
# Usage, by run.sh: jobs.sh TEMPLATES-FOLDER
# Starts the cluster, submits each template, and compares the results with direct runs.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/../install/common.sh"
# shellcheck source=tests/slurm/cluster.sh
. "$here/cluster.sh"
templates=$1 build=$PWD
cd "$work"
start_cluster
cpus=$(nproc) core=$(slurmd -C | sed -n 's/.*ThreadsPerCore=\([0-9]*\).*/\1/p')

use_local_mpi
export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1 \
    OMP_WAIT_POLICY=passive SLURM_MPI_TYPE="$MPI_PLUGIN"
# The submitting shell's count must not reach a job.
export OMP_NUM_THREADS=7

# submit NAME 'SBATCH-OPTION...' TEMPLATE ARGUMENT...: the job writes NAME.out and NAME.err.
submit() {
    job=$1 options=$2 template=$3
    shift 3
    # shellcheck disable=SC2086 # A list of words.
    sbatch --parsable --open-mode=append --output="$job.out" --error="$job.err" $options \
        "$templates/$template" "$@" >"$job.id" || fail "sbatch $options $template $*"
    echo "$template" >>submitted
}

has_ended() {
    states=$(squeue --noheader --states=all --array --sort=i --format=%T --jobs="$(cat "$1.id")" | xargs)
    case $states in '' | *ING*) return 1 ;; esac
}

# ends NAME STATE...: one for each task of an array.
ends() {
    job=$1
    shift
    eventually "the end of $job" has_ended "$job"
    [ "$states" = "$*" ] || give_up "$job is $states, and not $*: $(cat "$job.out" "$job.err")"
}

# prints NAME ARGUMENT...: the job gives what the tool does.
prints() {
    ends "$1" COMPLETED
    shift
    rill "$@" >direct
    cmp -s direct "$job.out" || fail "$job differs from rill $*: $(diff direct "$job.out")"
}

# fails NAME WORDS: the job says them, and gives no result.
fails() {
    ends "$1" FAILED
    grep -qF -- "$2" "$1.err" || fail "$1 does not say '$2': $(cat "$1.err")"
    [ ! -s "$1.out" ] || fail "$1 gave a result: $(cat "$1.out")"
}

# In a job that `spy` submits, each tool tells instead what it has to run on.
mkdir spies
cat >spies/rill <<END
#!/bin/sh
"$build/rill" topo | awk '/^usable_cpus/ { cpus = \$2 } /^threads/ { print \$2, "on", cpus }'
END
chmod +x spies/rill
cp spies/rill spies/rill-mpi
spy() (
    PATH=$work/spies:$PATH
    submit "$@"
)

# sees NAME 'THREADS on CPUS'...: one for each process.
sees() {
    ends "$1" COMPLETED
    shift
    printf '%s\n' "$@" | cmp -s - "$job.out" || fail "$job ran $(cat "$job.out"), and not $*"
}

data="my \"data\" \$1.npy" parts='the parts'
{
    printf '\223NUMPY\001\000\166\000%-117s\n' "{'descr': '<f4', 'fortran_order': False, 'shape': (500, 200), }"
    seq 100000 | head -c 400000
} >"$data"

check_node() {
    submit node '' node.sbatch stats "$data"
    submit node-absent '' node.sbatch stats absent.npy
    spy node-least '' node.sbatch
    spy node-some "-c $cpus" node.sbatch
    spy node-whole --exclusive node.sbatch
    prints node stats "$data"
    fails node-absent absent.npy
    sees node-least "1 on $core"
    sees node-some "$cpus on $cpus"
    sees node-whole "$cpus on $cpus"
}

# submit_array NAME TASKS ARGUMENT...: three parts, and their merge as NAME.
submit_array() {
    name=$1 tasks=$2
    shift 2
    submit "$name-tasks" "--array=$tasks" array.sbatch 3 "$parts" "$@"
    submit "$name" "--dependency=afterok:$(cat "$name-tasks.id")" merge.sbatch 3 "$parts" --json
}

check_array() {
    submit_array array 0-2 top "$data"
    spy array-cpus "--array=0 -c $cpus" array.sbatch 1 unused stats "$data"
    spy merge-cpus '' merge.sbatch 1 unused
    prints array top --json "$data"
    sees array-cpus "$cpus on $cpus"
    sees merge-cpus "1 on $core"

    rm "$parts/1-of-3.part"
    mkdir "$parts/1-of-3.part"
    submit_array broken 0-2 stats "$data"
    ends broken-tasks COMPLETED FAILED COMPLETED
    ends broken CANCELLED
    rmdir "$parts/1-of-3.part"
    submit early '' merge.sbatch 3 "$parts"
    fails early 1-of-3.part
    submit_array mended 1 stats "$data"
    prints mended stats --json "$data"
}

check_mpi() {
    submit mpi-least '' mpi.sbatch stats "$data"
    submit mpi '--nodes=2 --ntasks-per-node=2' mpi.sbatch hist "$data"
    submit mpi-hybrid "--nodes=2 -c $cpus" mpi.sbatch stats "$data"
    submit mpi-absent --ntasks=2 mpi.sbatch stats absent.npy
    spy mpi-cores "--nodes=1 --ntasks=2 -c $core" mpi.sbatch
    spy mpi-nodes "--nodes=2 -c $cpus" mpi.sbatch
    prints mpi-least stats "$data"
    prints mpi hist "$data"
    prints mpi-hybrid stats "$data"
    fails mpi-absent absent.npy
    sees mpi-cores "$core on $core" "$core on $core"
    sees mpi-nodes "$cpus on $cpus" "$cpus on $cpus"
}

# cells FILE COLUMN...: of a study, each distinct row once.
cells() {
    file=$1
    shift
    awk -F, -v names="$*" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; n = split(names, name, " "); next }
        { for (i = 1; i <= n; i++) printf "%s%s", $at[name[i]], i < n ? " " : "\n" }' "$file" | sort -u
}

# records NAME 'COLUMN...' ROW...: the job's study has these rows, and a figure.
records() {
    ends "$1" COMPLETED
    found=$(cells "$1.csv" "$2")
    shift 2
    [ "$found" = "$(printf '%s\n' "$@")" ] || fail "$job recorded $found, and not $*"
    if command -v gnuplot >/dev/null; then [ -s "$job.svg" ] || fail "$job drew no figure"; fi
}

check_scale() {
    set -- --workload sum --size 10000 --threads 1,2 --mode strong --binding close --repeat 1
    submit scale '' scale.sbatch scale "$@"
    quietly rill scale --output direct.csv "$@"
    records scale 'cpus oversubscribed job_id' "$cpus 0 $(cat scale.id)"
    records scale 'workload variant threads bits' "$(cells direct.csv workload variant threads bits)"
}

# The program's "time" tells the ranks and CPUs that srun gave it.
check_ranks() {
    # shellcheck disable=SC2016 # For the ranks' shell.
    set -- --repeat 1 --time-from 'took (.*) s' -- \
        sh -c 'rill-mpi stats "$0" && echo "took $SLURM_NTASKS.$SLURM_CPUS_PER_TASK s"' "$data"
    submit ranks --nodes=2 ranks.sbatch ranks --ranks 1,2 --threads 1,2 "$@"
    submit ranks-full --nodes=2 ranks.sbatch ranks-full --ranks 4 --binding close "$@"
    submit ranks-over '' ranks.sbatch ranks-over --ranks "1,$((cpus + 1))" "$@"
    quietly rill scale --output alone.csv --threads 1 --binding none --repeat 1 -- rill stats "$data"
    whole="$((2 * cpus)) 0 $(cells alone.csv bits)"
    records ranks 'ranks threads seconds' '1 1 1.1' '1 2 1.2' '2 1 2.1' '2 2 2.2'
    records ranks 'cpus oversubscribed bits' "$whole"
    records ranks-full 'ranks cpus oversubscribed bits' "4 $whole"
    ends ranks-over FAILED
    [ "$(cells ranks-over.csv ranks cpus)" = "1 $cpus" ] || fail 'a point that does not fit lost the others'
}

checks='node array scale'
if [ -e "$templates/mpi.sbatch" ]; then
    checks="$checks mpi ranks"
else
    echo 'skipped the templates for MPI: not built'
    rm "$templates/ranks.sbatch"
fi
for check in $checks; do
    "check_$check"
    echo "ok: $check"
done
for template in "$templates"/*; do
    grep -qxF "${template##*/}" submitted || fail "nothing submits ${template##*/}"
done
echo "passed under $(sbatch --version)"
