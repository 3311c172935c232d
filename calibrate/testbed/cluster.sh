#!/usr/bin/env bash
# cluster.sh "OUT/IN OUT/IN..." TRUNK LOSS COMMAND...: the first process of the testbed's namespaces.
# It wires one node for each pair of rates, then runs COMMAND on node1. "none" leaves a link
# unshaped. LOSS is in parts per million.
set -euo pipefail
read -ra rates <<<"$1"
trunk=$2 loss=$3
shift 3

# The first process of a namespace gets only the signals that it has a handler for.
trap 'exit 1' INT TERM HUP

STATE=/run/testbed
SUBNET=10.77.0

# shape RATE DEVICE [NODE]. The queue is deep, so that TCP sees delay instead of loss.
shape() {
  [[ $1 == none ]] || tc ${3:+-netns "$3"} qdisc add dev "$2" root tbf rate "$1" burst 16k limit 4m
}

lose_packets() {
  ip netns exec "$1" nft "add table ip loss
    add chain ip loss arriving { type filter hook input priority 0; }
    add rule ip loss arriving iifname eth0 numgen random mod 1000000 < $loss drop"
}

add_switches() {
  local side
  ip link add trunk1 type veth peer name trunk2
  for side in 1 2; do
    ip link add "switch$side" type bridge
    ip link set "trunk$side" master "switch$side"
    ip link set "switch$side" up
    ip link set "trunk$side" up
    shape "$trunk" "trunk$side"
  done
}

# A node needs an IPC namespace of its own, or UCX would reach the others by shared memory.
add_node() {
  local number=$1 switch=$2 rate=$3 name=node$1
  ip netns add "$name"
  touch "$STATE/$name".{uts,ipc}
  unshare --uts="$STATE/$name.uts" --ipc="$STATE/$name.ipc" hostname "$name"
  echo "$SUBNET.$number $name" >>"$STATE/hosts"
  ip link add "port$number" type veth peer name eth0 netns "$name"
  ip link set "port$number" master "$switch" up
  # Cubic, whatever the machine's default: BBR's probing would blur the planted rates.
  ip -netns "$name" -batch - <<COMMANDS
link set lo up
link set eth0 addrgenmode none
address add $SUBNET.$number/24 dev eth0
link set eth0 up
route replace $SUBNET.0/24 dev eth0 congctl cubic
COMMANDS
  shape "${rate%/*}" eth0 "$name"
  shape "${rate#*/}" "port$number"
  ((loss == 0)) || lose_packets "$name"
}

mount -t tmpfs testbed /run
mkdir "$STATE"
echo '127.0.0.1 localhost' >"$STATE/hosts"
# Launchers cut their agent's path at spaces.
ln -s "$(dirname -- "$0")/on-node" "$STATE/on-node"
add_switches
count=${#rates[@]}
on_first_switch=$((count == 2 ? 1 : (count + 1) / 2))
for ((number = 1; number <= count; number++)); do
  add_node "$number" "switch$((number <= on_first_switch ? 1 : 2))" "${rates[number - 1]}"
done
mount --bind "$STATE/hosts" /etc/hosts

export PATH=$STATE:$SMPI_ZOO_BIN:$PATH
export SMPI_ZOO_HOSTS=node1,node2
((count < 4)) || SMPI_ZOO_HOSTS+=,node3,node4
export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$STATE/on-node HYDRA_IFACE=eth0
export I_MPI_HYDRA_BOOTSTRAP=ssh I_MPI_HYDRA_BOOTSTRAP_EXEC=$STATE/on-node I_MPI_HYDRA_IFACE=eth0
export PRTE_MCA_plm_ssh_agent=$STATE/on-node PRTE_MCA_plm_ssh_no_tree_spawn=1
export OMPI_MCA_plm_rsh_agent=$STATE/on-node OMPI_MCA_plm_rsh_no_tree_spawn=1
export OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} OMPI_MCA_btl=${OMPI_MCA_btl:-^openib,ofi,uct}
export OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_oob_tcp_if_include=eth0
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_rtc=^hwloc
# A killed Open MPI leaves its files behind: these go with the testbed.
export OMPI_MCA_orte_tmpdir_base=$STATE OMPI_MCA_btl_vader_backing_directory=$STATE
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# This shell stays, to reap orphans; the first process of a namespace must not be the user's.
# shellcheck source=calibrate/testbed/signals.sh
source "$SMPI_ZOO_LIB/testbed/signals.sh"
# shellcheck disable=SC2317 # a trap calls it
signal_target() { echo "$1"; }
status=0
run_forwarding_signals "$STATE/on-node" --exec node1 "$@" || status=$?
if [[ -e $STATE/slurm/slurm.conf && $status == 0 ]] &&
  SLURM_CONF=$STATE/slurm/slurm.conf "$STATE/on-node" --exec node1 squeue -h -t PD,R | grep -q .; then
  echo "smpi-zoo testbed: the jobs in the queue end with the testbed; sbatch --wait sees them through" >&2
fi
exit "$status"
