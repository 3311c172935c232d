# shellcheck shell=bash
# The job's time limit and the measuring's budget, each from the other.

# For loading modules, trying launchers and closing the files; a tenth of the limit comes on top.
MARGIN_S=20

# slurm_seconds OPTION TIME: prints the seconds, or 0 for no limit.
slurm_seconds() {
  local days=0 clock=$2 first second third number='[0-9]{1,7}'
  [[ ! ${2^^} =~ ^(UNLIMITED|INFINITE|-1)$ ]] || { echo 0 && return; }
  [[ $2 =~ ^($number-)?$number(:$number){0,2}$ ]] ||
    wrong_usage "$1 takes M, M:S, H:M:S, D-H, D-H:M or D-H:M:S, not '$2'"
  [[ $2 != *-* ]] || days=${2%-*} clock=${2#*-}
  IFS=: read -r first second third <<<"$clock"
  if [[ $2 == *-* || -n $third ]]; then
    echo $((((10#$days * 24 + 10#$first) * 60 + 10#${second:-0}) * 60 + 10#${third:-0}))
  else
    echo $((10#$first * 60 + 10#${second:-0}))
  fi
}

# Sets BUDGET if only the limit was given, and adds the limit if it was not.
fit_budget_to_limit() {
  local limit=${GIVEN[time]-${SBATCH_TIMELIMIT-}} limit_s room_s budget_s
  if [[ ! -v GIVEN[time] && -z $limit ]]; then
    # A minute is above the benchmark's own defaults.
    DIRECTIVES+=("--time=$((($(whole_seconds "${BUDGET:-60}") + 2 * MARGIN_S) * 10 / 9 / 60 + 1))")
    return
  fi
  [[ -v GIVEN[time] ]] || DIRECTIVES+=("--time=$limit")
  limit_s=$(slurm_seconds --time "$limit")
  ((limit_s)) || return 0
  room_s=$((limit_s > 50 ? limit_s * 9 / 10 - MARGIN_S : (limit_s + 1) / 2))
  : "${BUDGET:=$((room_s < 10000000 ? room_s : 10000000))}"
  budget_s=$(whole_seconds "$BUDGET")
  ((budget_s <= room_s)) ||
    say "warning: a budget of $BUDGET s does not fit the time limit $limit, so the runs may be cut short"
  ((budget_s <= 3600)) ||
    say "each run may measure for $BUDGET s. Short runs with --repeat or --pairs tell more for the same node hours"
}
