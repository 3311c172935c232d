# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"
# shellcheck source=calibrate/sbatch/options.sh
source "$SMPI_ZOO_LIB/sbatch/options.sh"
# shellcheck source=calibrate/sbatch/limit.sh
source "$SMPI_ZOO_LIB/sbatch/limit.sh"
# shellcheck source=calibrate/sbatch/leaves.sh
source "$SMPI_ZOO_LIB/sbatch/leaves.sh"
# shellcheck source=calibrate/sbatch/script.sh
source "$SMPI_ZOO_LIB/sbatch/script.sh"
# shellcheck source=calibrate/sbatch/state.sh
source "$SMPI_ZOO_LIB/sbatch/state.sh"
# shellcheck source=calibrate/sbatch/submit.sh
source "$SMPI_ZOO_LIB/sbatch/submit.sh"

require_sbatch() {
  has sbatch || fail "cannot find Slurm's sbatch. --print only shows the script;" \
    "\`smpi-zoo testbed --slurm -- bash\` gives a Slurm to try it on"
}

start_campaign() {
  local script
  CAMPAIGN=$(absolute_path "${CAMPAIGN:-${GIVEN[chdir]:-.}/results/$(date +%Y%m%d-%H%M%S)}")
  [[ ! -e $CAMPAIGN/job.sh && ! -e $CAMPAIGN/runs ]] ||
    fail "$CAMPAIGN already holds a campaign: choose another folder, or use --status or --resume"
  fit_budget_to_limit
  check_bench_options "$CAMPAIGN" ${BUDGET:+--budget "$BUDGET"} "${BENCH_OPTIONS[@]}"
  ! $ACROSS_LEAVES || choose_across_leaves
  choose_pairs
  script=$(job_script)
  if $PRINTS; then
    printf '%s\n' "$script"
    return
  fi
  require_sbatch
  is_among --test-only "${ONCE[@]}" && { try_script "$script" || exit 1; } && return
  { mkdir -p -- "$CAMPAIGN/logs" && printf '%s\n' "$script" >"$CAMPAIGN/job.sh"; } 2>/dev/null ||
    fail "cannot write $CAMPAIGN/job.sh"
  read_runs
  submit_runs "${!RUN_NAMES[@]}" && return
  ((SUBMITTED == 0)) || fail "Slurm took only some runs. Later: smpi-zoo sbatch --resume $(quoted "$CAMPAIGN")"
  rm -f -- "$CAMPAIGN/job.sh"
  rmdir -- "$CAMPAIGN/logs" "$CAMPAIGN" 2>/dev/null || true
  fail "Slurm refused the job; --print shows its script"
}

resume_campaign() {
  local index missing=()
  require_sbatch
  read_runs
  (cd -- "$CAMPAIGN" && [[ $(sed -n 's/^campaign=//p' job.sh | xargs) -ef . ]]) ||
    fail "$CAMPAIGN was moved: correct the paths in its job.sh first"
  read_queue || fail "squeue failed, so it is unknown which runs are still in the queue"
  read_states
  for index in "${!RUN_NAMES[@]}"; do
    is_among "${RUN_STATES[index]}" "done" running pending || missing+=("$index")
  done
  ((${#missing[@]})) || { say "nothing is missing" && return; }
  mkdir -p -- "$CAMPAIGN/logs"
  submit_runs "${missing[@]}" || fail "Slurm refused a job"
}

parse_sbatch_options "$@"
case $ACTION in
start) start_campaign ;;
resume) resume_campaign ;;
status)
  show_campaign
  exit
  ;;
esac
if $PRINTS || is_among --test-only "${ONCE[@]}"; then
  exit
elif $WAITS; then
  wait_for_runs
elif ((SUBMITTED)); then
  say "to follow it: smpi-zoo sbatch --status $(quoted "$CAMPAIGN")"
fi
