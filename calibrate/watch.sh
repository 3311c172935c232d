# shellcheck shell=bash disable=SC2034
# Runs LAUNCH, shows its output, hands it the user's signals, and ends it when it hangs.

# How long a launcher may take to leave, once asked to or once the benchmark has closed its files.
LEAVING_S=7

MOST_ERROR_LINES=10

descendants() {
  local child
  # shellcheck disable=SC2013 # the file is one line of numbers
  for child in $(cat "/proc/$1/task/"*/children 2>/dev/null); do
    echo "$child"
    descendants "$child"
  done
}

# run_limited SECONDS COMMAND... Unlike `timeout`, it both leaves the command the terminal, for Ctrl-C
# and ssh's questions, and ends all that the command started.
run_limited() {
  local deadline=$((SECONDS + $1)) child family
  "${@:2}" </dev/null &
  child=$!
  while kill -0 "$child" 2>/dev/null; do
    if ((SECONDS > deadline)); then
      mapfile -t family < <(descendants "$child")
      { kill -s TERM "$child" && sleep 1 && kill -s KILL "$child" "${family[@]}"; } 2>/dev/null || true
    fi
    sleep 0.02
  done
  wait "$child"
}

# srun answers SIGTERM by killing the ranks, but hands SIGUSR1 on.
ask_to_stop() {
  local signal=TERM
  [[ $LAUNCHER_KIND != srun ]] || signal=USR1
  kill -s "$signal" "$1" 2>/dev/null || true
}

# The benchmark reports often, as a sign of life. A line for each quarter is enough to read.
show_progress() {
  local percent=${EVENT[percent]}
  ((percent / 25 > shown_quarters || SECONDS - shown_at >= 300)) || return 0
  shown_quarters=$((percent / 25)) shown_at=$SECONDS
  printf 'measuring: %3d%% (%s of %s s)\n' "$percent" "${EVENT[elapsed_s]}" "${EVENT[budget_s]}"
}

# Under a low limit on locked memory, a library that keeps failing will not recover.
show_line() {
  [[ -z $LOW_LOCKED_MEMORY || ${1,,} != *@(error|fail)* ]] || error_lines=$((error_lines + 1))
  if ((error_lines <= MOST_ERROR_LINES)); then printf '%s\n' "$1"; else ENDED_BY=${ENDED_BY:-errors}; fi
}

# take_line LINE: any line of the launch's output.
take_line() {
  read_event "$1" || { show_line "$1" && return; }
  case ${EVENT[name]} in
  rdma) note_locked_memory ;;
  progress) show_progress ;;
  round) [[ -n $ENDED_BY ]] || answer_round "${EVENT[number]}" ;;
  end)
    : "${leave_by:=$((SECONDS + 3))}"
    [[ -z ${EVENT[stopped_by]} ]] || echo "measuring: stopped by ${EVENT[stopped_by]}"
    ;;
  esac
}

# watch_launch SILENCE_S TOTAL_S. Sets LAUNCH_STATUS, and ENDED_BY: a signal's name, "silence",
# "overtime", "errors", or nothing if the launch ended by itself.
watch_launch() {
  local output launcher line pending='' code start=$SECONDS heard=$SECONDS leave_by='' step=0 family=()
  local shown_quarters=0 shown_at=$SECONDS error_lines=0
  ENDED_BY='' LAUNCH_STATUS=0
  trap 'ENDED_BY=${ENDED_BY:-SIGINT}' INT
  trap 'ENDED_BY=${ENDED_BY:-SIGTERM}' TERM
  trap 'ENDED_BY=${ENDED_BY:-SIGHUP}' HUP
  trap 'ENDED_BY=${ENDED_BY:-SIGUSR1}' USR1
  exec {output}< <(exec "${LAUNCH[@]}" </dev/null 2>&1)
  launcher=$!
  while kill -0 "$launcher" 2>/dev/null; do
    code=0
    IFS= read -r -t 1 -u "$output" line || code=$?
    pending+=$line
    if ((code == 0)); then
      heard=$SECONDS
      take_line "$pending" >&2 || true
      pending='' start=$((start + SECONDS - heard)) heard=$SECONDS
    elif ((code == 1)); then
      sleep 0.02 || true # it closed its output, and is about to exit
    fi
    if [[ -z $leave_by ]]; then
      ((SECONDS - heard <= $1)) || ENDED_BY=${ENDED_BY:-silence}
      ((SECONDS - start <= $2)) || ENDED_BY=${ENDED_BY:-overtime}
      # Ctrl-C and Slurm reach the launcher too, and it may take a second signal for "abort".
      [[ -z $ENDED_BY ]] || leave_by=$((SECONDS + 1))
    elif ((SECONDS >= leave_by)); then
      case $step in
      0) mapfile -t family < <(descendants "$launcher") && ask_to_stop "$launcher" ;;
      1) kill -s TERM "$launcher" 2>/dev/null || true ;;
      *) kill -s KILL "$launcher" 2>/dev/null || true ;;
      esac
      leave_by=$((SECONDS + (step++ == 0 ? LEAVING_S : 2)))
    fi
  done
  wait "$launcher" || LAUNCH_STATUS=$?
  # A launcher that had to be ended leaves its hung ssh behind.
  ((${#family[@]} == 0)) || kill -s KILL "${family[@]}" 2>/dev/null || true
  # Its orphans may hold the pipe open for ever.
  while IFS= read -r line || [[ -n $line ]]; do
    take_line "$line" >&2 || true
  done < <(printf %s "$pending" && timeout 1 cat <&"$output")
  exec {output}<&-
  trap - INT TERM HUP USR1
}
