# shellcheck shell=bash
# Which rank goes to which of HOSTS. Sets RANKS, and RANK_HOSTS (empty for this machine alone).

# Jumbo uses no more.
MOST_PAIRS=8

# One rank on each host, in order; two if there is only one.
place_first_ranks() {
  RANK_HOSTS=("${HOSTS[@]}")
  ((${#HOSTS[@]} != 1)) || RANK_HOSTS+=("${HOSTS[0]}")
  RANKS=$((${#HOSTS[@]} > 2 ? ${#HOSTS[@]} : 2))
}

# Prints the fewest cores that a host offers, then how many kernels the hosts run. Where they cannot
# be asked, as through a line of the user's, this machine stands for them, and the kernels are 0.
count_cores() {
  local -A seen=()
  local line count fewest=0 answers='' limit_s=$((PATIENCE_S < PROBE_LIMIT_S ? PATIENCE_S : PROBE_LIMIT_S))
  if ((${#HOSTS[@]})) && [[ $LAUNCHER_KIND != line ]]; then
    launch_command "$BENCH" --cores
    answers=$(run_limited "$limit_s" "${LAUNCH[@]}" 2>&1) || true
  fi
  while IFS= read -r line; do
    if ! read_event "$line" || [[ ${EVENT[name]} != cores ]]; then continue; fi
    count=${EVENT[count]}
    ((fewest && fewest <= count)) || fewest=$count
    seen[${EVENT[kernel]}]=
  done <<<"$answers"
  if ((fewest == 0)) && find_event cores "$("$BENCH" --cores 2>&1)"; then fewest=${EVENT[count]}; fi
  echo "$fewest ${#seen[@]}"
}

# add_rounds COUNT HOST...: gives each host that many more ranks.
add_rounds() {
  local round
  for ((round = 0; round < $1; round++)); do
    RANK_HOSTS+=("${@:2}")
    RANKS=$((RANKS + ($# > 1 ? $# - 1 : 1)))
  done
}

# The full node is measured beside the zoo, unless a plan or --only leaves it out.
wants_full_nodes() {
  local only
  has_bench_option --only || return 0
  only=,$(bench_option --only),
  [[ ${only,,} == *,fullnode,* ]] || { [[ ${only,,} == *,zoo,* ]] && ! has_bench_option --plan; }
}

# Ranks without a part would only crowd the measured ones.
wants_more_pairs() {
  ! [[ $(bench_option --only), =~ ^((zoo|ping|patterns|node|speed),)+$ ]] || has_bench_option --capture
}

# pairs_for CORES FEWEST: a power of two.
pairs_for() {
  local pairs=$2
  while ((2 * pairs <= $1 && pairs < MOST_PAIRS)); do pairs=$((2 * pairs)); done
  echo "$pairs"
}

# Hosts with cores of their own get a rank for each. Else jumbo's pairs go to the first two hosts.
add_ranks() {
  local cores kernels
  read -r cores kernels < <(count_cores)
  if ((${#HOSTS[@]} < 2)); then
    add_rounds $((2 * $(pairs_for $((cores / 2)) 1) - 2)) "${HOSTS[@]}"
  elif ((kernels == ${#HOSTS[@]} && cores > 1)) && wants_full_nodes; then
    add_rounds $((cores - 1)) "${HOSTS[@]}"
  elif wants_more_pairs; then
    ((kernels != 1)) || cores=$(((cores - ${#HOSTS[@]} + 2) / 2))
    add_rounds $(($(pairs_for "$cores" 2) - 1)) "${HOSTS[@]:0:2}"
  fi
}
