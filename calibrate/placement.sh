# shellcheck shell=bash
# Which rank goes to which of HOSTS. Sets RANKS, and RANK_HOSTS (empty for this machine alone).
# Each host gets one rank, in order; further pairs go to the first two hosts, for jumbo.

MOST_PAIRS=8

# shellcheck disable=SC2034
place_ranks() {
  local cores pairs=2
  # Taken for the nodes' count; the benchmark leaves idle the pairs that find no cores.
  cores=$(env -u OMP_NUM_THREADS nproc)
  ((${#HOSTS[@]} > 1)) || cores=$((cores / 2)) pairs=1
  while ((2 * pairs <= cores && pairs < MOST_PAIRS)); do pairs=$((2 * pairs)); done
  RANK_HOSTS=("${HOSTS[@]}")
  ((${#HOSTS[@]} != 1)) || RANK_HOSTS+=("${HOSTS[0]}")
  RANKS=$((${#HOSTS[@]} > 2 ? 4 : 2))
  for (( ; pairs > 1; pairs--)); do
    RANK_HOSTS+=("${RANK_HOSTS[@]:0:2}")
    RANKS=$((RANKS + 2))
  done
}
