#!/usr/bin/env bash
# slurm.sh NODES TRUNK COMMAND...: starts munge and Slurm on the nodes, then becomes COMMAND.
set -euo pipefail
count=$1 trunk=$2
shift 2

STATE=/run/testbed/slurm
mkdir -p "$STATE/state" /run/munge
export SLURM_CONF=$STATE/slurm.conf

# Two CPUs at least, whatever the machine has, so that a job script means the same everywhere.
cat >"$SLURM_CONF" <<CONFIGURATION
ClusterName=testbed
SlurmctldHost=node1
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$STATE/state
SlurmctldPidFile=$STATE/controller.pid
SlurmctldLogFile=$STATE/controller.log
SlurmdSpoolDir=$STATE/%n
SlurmdPidFile=$STATE/%n.pid
SlurmdLogFile=$STATE/%n.log
SlurmdParameters=config_overrides
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
TmpFS=$STATE/%n/tmp
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
KillWait=10
PropagatePrioProcess=1
NodeName=node[1-$count] CPUs=$(($(nproc) > 2 ? $(nproc) : 2))
PartitionName=testbed Nodes=ALL Default=YES
CONFIGURATION
if [[ $trunk != none ]]; then
  half=$(((count + 1) / 2))
  echo TopologyPlugin=topology/tree >>"$SLURM_CONF"
  printf 'SwitchName=%s\n' "switch1 Nodes=node[1-$half]" "switch2 Nodes=node[$((half + 1))-$count]" \
    "trunk Switches=switch[1-2]" >"$STATE/topology.conf"
fi
# The nodes have no /sys/fs/cgroup, and slurmd would exit while looking for its version.
echo CgroupPlugin=cgroup/v1 >"$STATE/cgroup.conf"

# As on a real cluster, Hydra finds Slurm for itself in a job, and uses ssh outside one.
unset HYDRA_LAUNCHER HYDRA_LAUNCHER_EXEC I_MPI_HYDRA_BOOTSTRAP I_MPI_HYDRA_BOOTSTRAP_EXEC
ln -s on-node /run/testbed/ssh
export PMIX_MCA_gds=${PMIX_MCA_gds:-hash}

mungekey --create --keyfile="$STATE/munge.key"
munged --force --key-file="$STATE/munge.key" --log-file="$STATE/munge.log" \
  --pid-file="$STATE/munge.pid" --seed-file="$STATE/munge.seed" 2>>"$STATE/start.log"
slurmctld 2>>"$STATE/start.log"
for ((node = 1; node <= count; node++)); do
  mkdir -p "$STATE/node$node/tmp"
  on-node --exec "node$node" slurmd 2>>"$STATE/start.log"
done

until [[ $(sinfo --noheader --states=idle --responding --format='%D %t' 2>/dev/null) == "$count idle" ]]; do
  if ((SECONDS > 60)); then
    echo "smpi-zoo testbed: Slurm did not start. The end of its logs:" >&2
    tail -n 5 "$STATE"/*.log >&2
    exit 1
  fi
  sleep 0.1
done
exec "$@"
