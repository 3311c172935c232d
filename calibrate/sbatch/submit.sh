# shellcheck shell=bash
# Hands runs to Slurm. The tasks of one array share their nodes and their start time, so a campaign
# over pairs or over time takes several arrays of the same script.

SUBMITTED=0

# SBATCH_* variables outrank a script's lines, but must not outrank what the user typed.
forget_overridden_variables() {
  local name
  while read -r name; do
    [[ $name != time ]] || name=timelimit
    name=${name//-/_}
    unset "SBATCH_${name^^}"
  done < <(sed -n 's/^#SBATCH --\([a-z-]*\).*/\1/p' <<<"$1")
  unset SBATCH_WAIT SBATCH_ARRAY_INX
}

try_script() {
  forget_overridden_variables "$1"
  sbatch "${ONCE[@]}" <<<"$1"
}

# submit_array INDICES HOSTS DELAY_S. It follows the job LAST_QUEUED, and becomes it.
submit_array() {
  local words=("${ONCE[@]}") id dependency=${GIVEN[dependency]-} begin=${GIVEN[begin]-}
  [[ $ACTION == start ]] || words+=("${DIRECTIVES[@]}" ${GIVEN[chdir]:+"--chdir=${GIVEN[chdir]}"})
  [[ $1 == 0 ]] || words+=("--array=$1$THROTTLE")
  [[ -z $2 ]] || words+=(--nodes=2 "--nodelist=$2")
  (($3 <= 0)) || begin=now+$3
  # The user's own condition holds back the first array, and so the whole chain.
  if [[ $THROTTLE == %1 && -n $LAST_QUEUED ]] && [[ -z $dependency || $SUBMITTED != 0 ]]; then
    dependency=afterany:$LAST_QUEUED
  fi
  words+=(${begin:+"--begin=$begin"} ${dependency:+"--dependency=$dependency"} "$CAMPAIGN/job.sh")
  if $PRINTS; then
    quoted sbatch "${words[@]}"
    return
  fi
  id=$(sbatch --parsable "${words[@]}") || return
  LAST_QUEUED=${id%;*} SUBMITTED=$((SUBMITTED + 1))
  [[ -n $id ]] || return 0
  if $PARSABLE; then echo "$id"; else echo "Submitted batch job $LAST_QUEUED"; fi
}

# submit_runs INDEX...: neighbours with the same hosts and delay share an array.
submit_runs() {
  local first=$1 earliest_s=${RUN_AFTER_S[$1]} indices='' index
  : "${LAST_QUEUED=}"
  forget_overridden_variables "$(<"$CAMPAIGN/job.sh")"
  THROTTLE=$($AT_ONCE || sed -n 's/^#SBATCH --array=.*\(%[0-9]*\).*/\1/p' "$CAMPAIGN/job.sh")
  for index in "$@" end; do
    if [[ $index == end || ${RUN_HOSTS[index]}:${RUN_AFTER_S[index]} != "${RUN_HOSTS[first]}:${RUN_AFTER_S[first]}" ]]; then
      submit_array "${indices#,}" "${RUN_HOSTS[first]}" $((RUN_AFTER_S[first] - earliest_s)) || return
      first=$index indices=''
    fi
    indices+=,$index
  done
}
