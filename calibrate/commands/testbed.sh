# shellcheck shell=bash

testbed_usage() {
  cat <<'TEXT'
Usage: smpi-zoo testbed [options] -- COMMAND [ARGUMENTS]
Runs COMMAND on node1 of a throw-away cluster of network namespaces, with real TCP between nodes.
The first half of the nodes is on one switch and the rest on another. Needs no root.

  --nodes N      the number of nodes, node1 to nodeN (default 2, at most 16)
  --rate R       each node's rate, in both directions: 200mbit, 1gbit... (default: unshaped)
  --rate NODE=R  one node's own rate; NODE:out=R or NODE:in=R for one direction; may be repeated
  --loss P       each node loses P percent of the packets that reach it, at random: 0.1
  --trunk R      the rate between the two switches (default: unshaped)
  --slurm        start Slurm too, with the nodes in one partition; with --trunk, it knows the switches
  -h, --help     show this text

Inside, mpiexec reaches the nodes by name, and `on-node NODE COMMAND` stands in for ssh.
TEXT
}

# tc would also take "mbps", for megabytes: too easy to misread.
checked_rate() {
  [[ ${2,,} =~ ^([1-9][0-9]*(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)[kmg]bit$ ]] ||
    wrong_usage "$1 takes a rate such as 200mbit or 1gbit, not '$2'"
  echo "${2,,}"
}

# Prints parts per million.
checked_loss() {
  [[ ${2%\%} =~ ^([0-9]{1,2})([.]([0-9]{1,4}))?$ ]] ||
    wrong_usage "$1 takes a percentage from 0.0001 to 99, such as 0.1, not '$2'"
  local decimals=${BASH_REMATCH[3]}0000
  echo $((10#${BASH_REMATCH[1]}${decimals:0:4}))
}

nodes=2 loss=0 rate='' trunk='' slurm=false
declare -A node_rates=()
take_testbed_option() {
  case $1:${2-} in
  --nodes:*) nodes=$2 ;;
  --trunk:*) trunk=$(checked_rate "$@") ;;
  --rate:?*=*) node_rates[${2%%=*}]=$(checked_rate "$1" "${2#*=}") ;;
  --rate:*) rate=$(checked_rate "$@") ;;
  --loss:*) loss=$(checked_loss "$@") ;;
  --slurm:) slurm=true ;;
  esac
}

parse_options "$(testbed_usage)" take_testbed_option "$@"
set -- "${ARGUMENTS[@]}"
(($#)) || wrong_usage "no command to run; try: smpi-zoo testbed -- smpi-zoo run"
[[ $nodes =~ ^([2-9]|1[0-6])$ ]] || wrong_usage "--nodes takes a number from 2 to 16, not '$nodes'"

rates=()
for ((node = 1; node <= nodes; node++)); do
  both=${node_rates[node$node]:-${rate:-none}}
  rates+=("${node_rates[node$node:out]:-$both}/${node_rates[node$node:in]:-$both}")
  unset "node_rates[node$node]" "node_rates[node$node:out]" "node_rates[node$node:in]"
done
((${#node_rates[@]} == 0)) || wrong_usage "--rate: there is no node named ${!node_rates[*]}"

PATH=$PATH:/usr/sbin:/sbin
for tool in ip tc unshare nsenter setpriv; do
  has $tool || fail "$tool is missing (Debian: apt-get install iproute2 util-linux)"
done
((loss == 0)) || has nft || fail "nft is missing (Debian: apt-get install nftables)"
has "$1" || PATH=$SMPI_ZOO_BIN has "$1" || [[ $1 == on-node ]] || fail "cannot find the command $1"
if $slurm; then
  for tool in slurmctld slurmd sbatch munged; do
    has $tool || fail "$tool is missing (Debian: apt-get install slurmctld slurmd slurm-client munge)"
  done
  set -- bash "$SMPI_ZOO_LIB/testbed/slurm.sh" "$nodes" "${trunk:-none}" "$@"
fi
# Inside a job of a real cluster, these would send launchers to that cluster's nodes.
unset "${!SLURM_@}" "${!SBATCH_@}"

# Its own PID namespace ends every process and link when the first process dies, even by SIGKILL.
namespaces=(--net --mount --uts --ipc --pid --fork --mount-proc --kill-child)
((EUID == 0)) || namespaces+=(--map-current-user --keep-caps)
refusal=$(unshare "${namespaces[@]}" true 2>&1) ||
  fail "this machine does not let you make namespaces ($refusal)"
# shellcheck source=calibrate/testbed/signals.sh
source "$SMPI_ZOO_LIB/testbed/signals.sh"
# unshare holds signals back, so they go to its child. It dies with this shell, and the child with it.
signal_target() { cat "/proc/$1/task/$1/children"; }
run_forwarding_signals setpriv --pdeathsig KILL unshare "${namespaces[@]}" \
  bash "$SMPI_ZOO_LIB/testbed/cluster.sh" "${rates[*]}" "${trunk:-none}" "$loss" "$@"
