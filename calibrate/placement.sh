# shellcheck shell=bash
# Which rank goes to which of HOSTS. Sets RANKS, and RANK_HOSTS (empty for this machine alone).

# shellcheck disable=SC2034
place_ranks() {
  RANKS=2 RANK_HOSTS=("${HOSTS[@]:0:2}")
}
