# shellcheck shell=sh
# shellcheck disable=SC2154 # $work is common.sh's.
# A Slurm in $work, for the namespaces that run.sh makes. Its two nodes are both this machine.

# eventually WHAT COMMAND...: waits until it succeeds. Only a fault reaches the limit.
eventually() {
    what=$1 limit=$(($(date +%s) + 180))
    shift
    until "$@"; do
        if [ "$(date +%s)" -gt $limit ]; then give_up "waited in vain for $what"; fi
        for daemon in $daemons; do kill -0 "$daemon" || give_up "a daemon ended before $what"; done
        sleep 0.1
    done
}

give_up() {
    tail -n 15 "$work"/cluster/*.log >&2
    fail "$@"
}

nodes_are_idle() {
    [ "$(sinfo --noheader --format='%D %t' 2>/dev/null)" = '2 idle' ]
}

# start_daemon NAME COMMAND...
start_daemon() {
    log=$work/cluster/$1.log
    shift
    "$@" >"$log" 2>&1 &
    daemons="$daemons $!"
}

# Unless forced, munged wants a socket that all users can reach.
start_munged() {
    start_daemon "munged-$1" munged --foreground --force --key-file="$state/munge.key" \
        --socket="$state/$1.socket" --pid-file="$state/munged-$1.pid" --seed-file="$state/$1.seed"
    eventually munged test -S "$state/$1.socket"
}

start_cluster() {
    [ $$ = 1 ] || fail 'this must be started by run.sh'
    ip link set lo up
    # Slurm resolves with AI_ADDRCONFIG, for which 127.0.0.1 alone does not count as IPv4.
    ip address add 127.0.0.2/8 dev lo
    hostname localhost
    state=$work/cluster daemons=
    mkdir "$state" "$state/a" "$state/b"
    hardware=$(slurmd -C | sed -n 's/^NodeName=[^ ]* //p')
    export SLURM_CONF="$state/slurm.conf"
    cat >"$SLURM_CONF" <<END
ClusterName=rill
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/head.socket
DebugFlags=NO_CONF_HASH
StateSaveLocation=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/%n.pid
SlurmdSpoolDir=$state/%n
SlurmdLogFile=$state/steps-%n.log
TmpFS=$state/%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
MessageTimeout=60
MinJobAge=0
# A job that could never start is refused, and not left pending.
EnforcePartLimits=ALL
NodeName=a NodeHostname=localhost NodeAddr=127.0.0.1 Port=6818 $hardware
NodeName=b NodeHostname=localhost NodeAddr=127.0.0.1 Port=6819 $hardware
PartitionName=all Nodes=a,b Default=YES
END
    mungekey --create --keyfile="$state/munge.key"
    start_munged head
    start_daemon slurmctld slurmctld -D
    # One munged would take a message to both nodes for a replay.
    for node in a b; do
        start_munged $node
        sed "s/head.socket$/$node.socket/" "$SLURM_CONF" >"$state/$node.conf"
        start_daemon "slurmd-$node" env SLURM_CONF="$state/$node.conf" slurmd -D -N $node
    done
    eventually 'the nodes' nodes_are_idle
}
