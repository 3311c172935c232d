# shellcheck shell=bash
# Follow-up rounds: the benchmark pauses, and R, on this machine, plans its next samples.

# Adds to BENCH_OPTIONS, where the last --rounds counts.
choose_rounds() {
  local obstacle=''
  [[ -z $REMOTE_FOLDER ]] || obstacle="rank 0's samples cannot be seen from here"
  can_analyse || obstacle="this build has no R"
  if [[ $COMMAND == run ]] || has_bench_option --precision; then
    BENCH_OPTIONS=(--rounds auto "${BENCH_OPTIONS[@]}")
  fi
  if [[ -n $obstacle ]] && has_bench_option --rounds; then
    say "warning: no follow-up rounds, since $obstacle. \`fit\` will write a plan for a second launch"
    BENCH_OPTIONS+=(--rounds 0)
  fi
}

# answer_round NUMBER. An empty answer ends the rounds.
answer_round() {
  local folder round=$1
  folder=$(absolute_path "$OUTPUT")
  (analyse round "$folder" "$round") </dev/null >&2 || touch -- "$folder/.round-$round.plan" || true
}
