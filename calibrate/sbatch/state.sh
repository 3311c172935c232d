# shellcheck shell=bash disable=SC2034
# The runs of a submitted campaign and their states, from its script, its folders and the queue.
# The arrays go by the index in the job array; a single job has index 0.

read_runs() {
  local script=$CAMPAIGN/job.sh format line index
  local pattern='^ *([1-9][0-9]*)\) +run=([A-Za-z0-9._+-]+)( +hosts=([A-Za-z0-9._,-]+))?( +after_s=([0-9]+))?'
  [[ -r $script ]] || fail "$CAMPAIGN is no campaign of \`smpi-zoo sbatch\`: it has no job.sh"
  format=$(sed -n 's/^# smpi-zoo job format \([0-9]*\).*/\1/p' "$script")
  ((${format:-1} <= JOB_FORMAT)) || fail "$script has format $format: upgrade smpi-zoo"
  RUN_NAMES=() RUN_FOLDERS=() RUN_HOSTS=() RUN_AFTER_S=()
  while IFS= read -r line; do
    [[ $line =~ $pattern ]] || continue
    index=${BASH_REMATCH[1]}
    RUN_NAMES[index]=${BASH_REMATCH[2]} RUN_FOLDERS[index]=$CAMPAIGN/runs/${BASH_REMATCH[2]}
    RUN_HOSTS[index]=${BASH_REMATCH[4]} RUN_AFTER_S[index]=${BASH_REMATCH[6]:-0}
  done <"$script"
  ((${#RUN_NAMES[@]})) || RUN_NAMES=("${CAMPAIGN##*/}") RUN_FOLDERS=("$CAMPAIGN") RUN_HOSTS=('') RUN_AFTER_S=(0)
}

# A job is known by its script, so that one submitted by hand counts too.
read_queue() {
  local queue id index state place script
  QUEUED_STATES=() QUEUED_NOTES=() LAST_QUEUED=''
  queue=$(env -u SQUEUE_PARTITION -u SQUEUE_STATES -u SQUEUE_NAMES -u SQUEUE_ACCOUNT -u SQUEUE_QOS \
    squeue --noheader --all --array --user="$EUID" --sort=i --format='%i|%K|%T|%R|%o') || return
  while IFS='|' read -r id index state place script; do
    [[ $script -ef $CAMPAIGN/job.sh ]] || continue
    [[ $index != N/A ]] || index=0
    [[ $state == PENDING ]] && QUEUED_STATES[index]=pending || QUEUED_STATES[index]=running
    QUEUED_NOTES[index]="job $id $place" LAST_QUEUED=${id%_*}
  done <<<"$queue"
}

newest_log() {
  local log newest='' prefix=run-$1-
  (($1)) || prefix=''
  for log in "$CAMPAIGN/logs/$prefix"job-*.out; do
    [[ ! -e $log || $newest -nt $log ]] || newest=$log
  done
  printf '%s\n' "$newest"
}

# Slurm's reason if it ended the job, else the last words of the job.
why_it_ended() {
  { grep -m 1 -aoE 'CANCELLED AT [^*]*[^* ]' "$1" || grep -a . "$1" | tail -n 1 || true; } |
    sed 's/^smpi-zoo measure: //; s/\. The campaign is partial.*//' | tr -d '[:cntrl:]' | cut -c 1-200
}

# After read_queue.
read_states() {
  local index log
  RUN_STATES=() RUN_NOTES=()
  for index in "${!RUN_NAMES[@]}"; do
    RUN_NOTES[index]=${QUEUED_NOTES[index]-}
    if is_finished "${RUN_FOLDERS[index]}"; then
      RUN_STATES[index]="done" RUN_NOTES[index]=''
    elif [[ -v QUEUED_STATES[index] ]]; then
      RUN_STATES[index]=${QUEUED_STATES[index]}
    else
      log=$(newest_log "$index")
      RUN_STATES[index]=missing
      [[ -z $log ]] || RUN_STATES[index]=failed RUN_NOTES[index]="${log#"$CAMPAIGN/"}: $(why_it_ended "$log")"
      ! has_samples "${RUN_FOLDERS[index]}" || RUN_STATES[index]=partial
    fi
  done
}

count_runs() { printf '%s\n' "${RUN_STATES[@]}" | grep -cxE "$1" || true; }

show_campaign() {
  read_runs
  read_queue 2>/dev/null || say "warning: squeue does not answer, so runs that are in the queue look ended"
  read_states
  show_states
}

show_states() {
  local index state width=3 counts=''
  for index in "${!RUN_NAMES[@]}"; do
    width=$((${#RUN_NAMES[index]} > width ? ${#RUN_NAMES[index]} : width))
  done
  for index in "${!RUN_NAMES[@]}"; do
    printf '%-*s  %-7s  %s\n' "$width" "${RUN_NAMES[index]}" "${RUN_STATES[index]}" "${RUN_NOTES[index]}"
  done | sed 's/ *$//'
  for state in running pending partial failed missing; do
    [[ $(count_runs $state) == 0 ]] || counts+=", $(count_runs $state) $state"
  done
  printf '\n%d of %d done%s\n' "$(count_runs "done")" ${#RUN_NAMES[@]} "$counts"
  [[ $(count_runs 'partial|failed|missing') == 0 ]] ||
    echo "To submit those again: smpi-zoo sbatch --resume $(quoted "$CAMPAIGN")"
  [[ $(count_runs 'done|partial') == 0 ]] || echo "To fit what is there: smpi-zoo fit $(quoted "$CAMPAIGN")"
}

# Asks less often as time goes by: a busy controller serves many users.
wait_for_runs() {
  local failures=0
  while :; do
    if read_queue; then failures=0; else failures=$((failures + 1)); fi
    ((failures < 10)) || fail "squeue keeps failing; the jobs go on without this command"
    ((failures || ${#QUEUED_STATES[@]})) || break
    sleep $((SECONDS < 900 ? 1 + SECONDS / 60 : 15))
  done
  read_states
  show_states
  [[ $(count_runs "done") == "${#RUN_NAMES[@]}" ]]
}
