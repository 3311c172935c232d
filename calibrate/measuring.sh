# shellcheck shell=bash
# The measuring stage, which `measure` and `run` share. It leaves the campaign in OUTPUT.

# shellcheck source=calibrate/launch.sh
source "$SMPI_ZOO_LIB/launch.sh"
# shellcheck source=calibrate/placement.sh
source "$SMPI_ZOO_LIB/placement.sh"
# shellcheck source=calibrate/remote.sh
source "$SMPI_ZOO_LIB/remote.sh"
# shellcheck source=calibrate/rounds.sh
source "$SMPI_ZOO_LIB/rounds.sh"
# shellcheck source=calibrate/runs.sh
source "$SMPI_ZOO_LIB/runs.sh"

measuring_usage() {
  cat <<TEXT
Usage: smpi-zoo $COMMAND [options]
$1

  --hosts LIST        two or four hosts, with commas; A,B,C,D pairs A with B and C with D
                      (default: the nodes of the Slurm job or the testbed, else this machine)
  --hostfile FILE     take the first two or four different hosts of FILE
  --launcher LINE     srun, mpiexec, or a command line that may hold {ranks} and {hosts}
                      (default: \$SMPI_ZOO_LAUNCHER, else whichever works with this MPI)
  --mpi NAME          measure with this MPI library, of: $(built_mpis) (default: the build's own)
  --patience SECONDS  end a launch that stays silent this long (default: from the budget)
  -o, --output DIR    the new campaign's folder (default: results/DATE-TIME)
  --retry             if DIR holds an unfinished campaign, move it to DIR/partial-N first
TEXT
  "$BENCH" --list-options 2>/dev/null | awk -F '\t' '{ printf "  %-18s  %s\n", $1, $2 }' ||
    echo "For the benchmark's own options, run \`smpi-zoo-bench --help\` on a compute node."
  echo "  -h, --help          show this text"
}

# check_bench_options FOLDER OPTION...: the benchmark knows its own options, and what a campaign
# looks like. Built for another processor, it cannot answer here, and will object on the nodes.
check_bench_options() {
  local complaint status=0
  complaint=$("$BENCH" --dry-run -o "$@" 2>&1) || status=$?
  case $status in
  1) fail "${complaint#smpi-zoo-bench: }" ;;
  2) wrong_usage "${complaint#smpi-zoo-bench: }" ;;
  esac
  ! has_started "$1" || fail "$1 already holds a campaign: choose another folder"
}

# Prints the last value of one of BENCH_OPTIONS, and fails if it was not given.
bench_option() {
  local index
  for ((index = ${#BENCH_OPTIONS[@]} - 1; index >= 0; index--)); do
    [[ ${BENCH_OPTIONS[index]} != "$1" ]] || { printf '%s\n' "${BENCH_OPTIONS[index + 1]-}" && return; }
  done
  return 1
}

has_bench_option() { bench_option "$1" >/dev/null; }

# A number of seconds, rounded up; 0 for anything else.
whole_seconds() { LC_ALL=C awk 'BEGIN { s = ARGV[1] + 0; printf "%d", (s > 0 ? s + 0.999 : 0) }' "$1"; }

take_measuring_option() {
  case $1 in
  --hosts) hosts=$2 ;;
  --hostfile) hostfile=$2 ;;
  --launcher) LAUNCHER_LINE=$2 ;;
  --mpi) use_mpi "$2" ;;
  --patience) PATIENCE_S=$2 ;;
  --retry) RETRIES=true ;;
  --output) OUTPUT=$2 ;;
  --budget) BUDGET=${2-} BENCH_OPTIONS+=("$@") ;;
  --plan) BENCH_OPTIONS+=(--plan "$(absolute_path "${2-}")") ;;
  *) BENCH_OPTIONS+=("$@") ;;
  esac
}

# parse_measuring_options DESCRIPTION HANDLER WORD...: HANDLER is, or falls back on, the one above.
parse_measuring_options() {
  local hosts='' hostfile=''
  # BUDGET sizes the watch: without --budget, it is above the benchmark's defaults.
  OUTPUT=results/$(date +%Y%m%d-%H%M%S) BUDGET=60 BENCH_OPTIONS=() PATIENCE_S='' RETRIES=false
  LAUNCHER_LINE=${SMPI_ZOO_LAUNCHER:-auto}
  parse_options --open "$(measuring_usage "$1")" "${@:2}"
  refuse_arguments
  [[ $PATIENCE_S =~ ^([1-9][0-9]{0,7})?$ ]] ||
    wrong_usage "--patience takes a whole number of seconds, not '$PATIENCE_S'"
  [[ -z $hosts || -z $hostfile ]] || wrong_usage "give --hosts or --hostfile, not both"
  if $RETRIES && ! is_finished "$OUTPUT"; then
    check_bench_options "$OUTPUT/partial-0" "${BENCH_OPTIONS[@]}"
  else
    check_bench_options "$OUTPUT" "${BENCH_OPTIONS[@]}"
  fi
  if [[ -n $hosts ]]; then
    parse_hosts "$hosts"
  elif [[ -n $hostfile ]]; then
    read_hostfile "$hostfile"
  else
    default_hosts
  fi
  check_hosts
  NAMES_HOSTS=$hosts$hostfile
}

prepare_launcher() {
  place_first_ranks
  choose_launcher "$LAUNCHER_LINE"
  PLACE=${HOSTS[*]:-this machine}
  ! is_told_the_hosts || return 0
  [[ -z $NAMES_HOSTS ]] || wrong_usage "this launcher line would ignore the hosts that you named:" \
    "put {hosts} and {ranks} in it, or leave the hosts out"
  PLACE="the launcher's hosts"
}

# Only its one writer may judge what the folder holds.
claim_output() {
  mkdir -p -- "$OUTPUT" 2>/dev/null || fail "cannot create the folder $OUTPUT"
  hold_folder "$OUTPUT"
  ! $RETRIES || is_finished "$OUTPUT" || set_aside "$OUTPUT"
  check_bench_options "$OUTPUT" "${BENCH_OPTIONS[@]}"
}

explain_failure() {
  local cause
  case $ENDED_BY in
  silence) cause="the launch hung: it was ended after $PATIENCE_S s without a sign of life (see --patience)" ;;
  overtime) cause="the launch hung: it was ended long after its budget had run out" ;;
  SIG*) cause="interrupted by $ENDED_BY" ;;
  *) cause="the benchmark did not finish (the launcher's status was $LAUNCH_STATUS)" ;;
  esac
  [[ -z $LOW_LOCKED_MEMORY || $ENDED_BY == SIG* ]] ||
    cause="the launch failed, and $LOW_LOCKED_MEMORY: $LOCKED_MEMORY_REMEDY"
  if has_samples "$OUTPUT"; then
    fail "$cause. The campaign is partial; to fit what was measured: smpi-zoo fit $(quoted "$OUTPUT")"
  fi
  [[ $LAUNCH_STATUS != 0 || -n $ENDED_BY ]] ||
    cause="the launch ended, but no samples are in $OUTPUT. If rank 0's node has a folder of its own by that name, they are there"
  fail "$cause"
}

# What Slurm knows of the switches, for `fit`.
record_topology() {
  local switches
  in_allocation && has scontrol && has_samples "$OUTPUT" || return 0
  switches=$(timeout 20 scontrol show topology 2>/dev/null | grep '^SwitchName=') || return 0
  printf '%s\n' "$switches" >"$OUTPUT/slurm-topology.txt"
}

measure() {
  local budget_s allowance_s
  budget_s=$(whole_seconds "$BUDGET")
  # Progress comes every 30 s at least, unless one sample or the threshold search takes longer.
  allowance_s=$((budget_s > 3000 ? budget_s / 10 : budget_s > 300 ? 300 : budget_s))
  : "${PATIENCE_S:=$((45 + allowance_s))}"
  claim_output
  prepare_launcher
  say "measuring on $PLACE with ${LAUNCHER[*]}, into $OUTPUT"
  find_remote_folder || fail "the launch on ${RANK_HOSTS[0]} failed, or hung for $PATIENCE_S s"
  choose_rounds
  add_ranks
  launch_bench_command -o "${REMOTE_FOLDER:-$(absolute_path "$OUTPUT")}" "${BENCH_OPTIONS[@]}"
  watch_launch "$PATIENCE_S" $((3 * budget_s / 2 + PATIENCE_S))
  rm -f -- "$OUTPUT"/.round-*
  [[ -z $REMOTE_FOLDER ]] || fetch_remote_folder
  record_topology
  is_finished "$OUTPUT" || explain_failure
}
