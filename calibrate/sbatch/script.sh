# shellcheck shell=bash
# Writes the job script. It is the campaign's only plan: state.sh reads the runs back from it.

JOB_FORMAT=1
# Slurm's default MaxArraySize allows no larger index.
MOST_RUNS=1000

# The nodes of -w, or those on which Slurm would start the job.
nodes_to_pair() {
  local list=${GIVEN[nodelist]-}
  if [[ -z $list ]]; then
    [[ -v GIVEN[nodes] ]] || wrong_usage "--pairs $PAIRS_WANTED needs the nodes: give -w LIST or -N COUNT"
    require_sbatch
    list=$(sbatch --test-only "${DIRECTIVES[@]}" --wrap true 2>&1) || fail "$list"
    [[ $list =~ on\ nodes\ ([^ ]+) ]] || fail "Slurm does not say which nodes it would give: name them with -w"
    list=${BASH_REMATCH[1]}
  fi
  expand_hosts "$list" | awk '!seen[$0]++'
}

pair_up() {
  local one other count=$#
  ((count >= 2)) || wrong_usage "--pairs $PAIRS_WANTED needs two nodes at least"
  [[ $PAIRS_WANTED == ring ]] || check_run_count $((count * (count - 1) / 2))
  for ((one = 1; one < count; one++)); do
    for ((other = one + 1; other <= count; other++)); do
      PAIRS+=("${!one},${!other}")
      [[ $PAIRS_WANTED == all ]] || break
    done
  done
  [[ $PAIRS_WANTED == all || $count == 2 ]] || PAIRS+=("${!count},$1")
}

check_run_count() {
  local runs=$(($1 * REPEATS * (${#SETTINGS[@]} ? ${#SETTINGS[@]} : 1)))
  ((runs <= MOST_RUNS)) || wrong_usage "this makes $runs runs, and a campaign holds $MOST_RUNS at most"
}

# Fills the array PAIRS with "a,b" words. One empty word stands for the job's own nodes.
choose_pairs() {
  local nodes pair
  PAIRS=()
  case $PAIRS_WANTED in
  '') PAIRS=('') ;;
  all | ring)
    nodes=$(nodes_to_pair)
    mapfile -t nodes <<<"$nodes"
    pair_up "${nodes[@]}"
    ;;
  *)
    read -ra PAIRS <<<"${PAIRS_WANTED//,/ }"
    PAIRS=("${PAIRS[@]/:/,}")
    ;;
  esac
  check_run_count ${#PAIRS[@]}
  [[ -n $PAIRS_WANTED ]] || return 0
  for pair in "${PAIRS[@]}"; do
    if ! is_host_name "${pair%%,*}" || ! is_host_name "${pair#*,}" || [[ ${pair%%,*} == "${pair#*,}" ]]; then
      wrong_usage "--pairs takes all, ring, or pairs of two nodes such as a:b,c:d, not '${pair/,/:}'"
    fi
  done
  [[ -z $(printf '%s\n' "${PAIRS[@]}" | sort | uniq -d) ]] || wrong_usage "--pairs names a pair twice: use --repeat"
}

# Slurm reads these lines itself: it expands nothing, and a backslash protects any letter.
directive() {
  local name=${1:0:2} value=${1:2}
  [[ $1 != --* ]] || name=${1%%=*} value=${1#"$name"}
  [[ $1 != --*=* ]] || name+='=' value=${value:1}
  [[ $name =~ ^-[A-Za-z0-9=-]+$ ]] || wrong_usage "unknown option '$1'"
  if [[ ! $value =~ ^[][A-Za-z0-9_./:=,+@%-]*$ ]]; then
    value=${value//\\/\\\\}
    value=\"${value//\"/\\\"}\"
  fi
  printf '#SBATCH %s%s\n' "$name" "$value"
}

default_log() {
  # In a name with a backslash, Slurm replaces no % pattern.
  if [[ $CAMPAIGN == *\\* ]]; then
    directive "--output=${CAMPAIGN//\\/\\\\}/logs/job.out"
    directive --open-mode=append
  elif (($1)); then
    directive "--output=${CAMPAIGN//%/%%}/logs/run-%a-job-%A.out"
  else
    directive "--output=${CAMPAIGN//%/%%}/logs/job-%j.out"
  fi
}

# directives COUNT: the count of an array's runs, or 0 for a single job.
directives() {
  local option
  [[ -v GIVEN[job-name] ]] || directive "--job-name=${SBATCH_JOB_NAME:-smpi-zoo}"
  for option in "${DIRECTIVES[@]}"; do directive "$option"; done
  if [[ -n $PAIRS_WANTED && ! -v GIVEN[nodelist] ]]; then
    directive "--nodelist=$(printf '%s\n' "${PAIRS[@]}" | tr , '\n' | sort -uV | paste -sd,)"
  elif [[ -z ${GIVEN[nodes]-}${GIVEN[nodelist]-} ]]; then
    directive --nodes=2
  fi
  ! $EXCLUSIVE || directive --exclusive
  directive "--chdir=${GIVEN[chdir]-$PWD}"
  [[ -v GIVEN[output] ]] || default_log "$1"
  (($1 == 0)) || directive "--array=1-$1$($AT_ONCE || echo %1)"
}

# Repeats come last, so that a slow hour falls on all pairs and settings alike.
run_lines() {
  local index=0 repeat pair setting name settings=("${SETTINGS[@]}")
  ((${#settings[@]})) || settings=('')
  for ((repeat = 1; repeat <= REPEATS; repeat++)); do
    for pair in "${PAIRS[@]}"; do
      for setting in "${!settings[@]}"; do
        name=${pair/,/+}
        ((${#settings[@]} == 1)) || name+=-setting$((setting + 1))
        [[ $REPEATS == 1 && -n $name ]] || printf -v name '%s-repeat%0*d' "$name" ${#REPEATS} "$repeat"
        printf '%d) run=%s' $((++index)) "${name#-}"
        [[ -z $pair ]] || printf ' hosts=%s' "$pair"
        ((EVERY_S == 0)) || printf ' after_s=%d' $(((repeat - 1) * EVERY_S))
        printf '%s ;;\n' "${settings[setting]:+; ${settings[setting]}}"
      done
    done
  done
}

# shellcheck disable=SC2016 # the job expands these
job_script() {
  local count=$((REPEATS * ${#PAIRS[@]} * (${#SETTINGS[@]} ? ${#SETTINGS[@]} : 1))) where='-o "$campaign"'
  [[ $count != 1 || -n $PAIRS_WANTED ]] || count=0
  echo '#!/bin/bash'
  directives "$count"
  echo "# smpi-zoo job format $JOB_FORMAT. Edit freely: \`smpi-zoo sbatch --resume\` submits this file as it is."
  echo
  echo "campaign=$(quoted "$CAMPAIGN")"
  if ((${#MODULES[@]})); then
    echo 'type module >/dev/null 2>&1 || source /etc/profile'
    echo "module load $(quoted "${MODULES[@]}") || exit"
  fi
  if ((count)); then
    [[ -z $PAIRS_WANTED ]] || echo '# smpi-zoo submits each run on its own two hosts, with --nodes and --nodelist.'
    printf '%s\n' 'case $SLURM_ARRAY_TASK_ID in' "$(run_lines)" '*) exit 2 ;;' 'esac'
    where=${PAIRS_WANTED:+'--hosts "$hosts" '}'-o "$campaign/runs/$run"'
  elif [[ -n ${SETTINGS[0]-} ]]; then
    echo "${SETTINGS[0]}"
  fi
  echo "exec $(quoted "$SMPI_ZOO_BIN/smpi-zoo" measure --retry ${BUDGET:+--budget "$BUDGET"} "${MEASURE_OPTIONS[@]}" \
    "${BENCH_OPTIONS[@]}") $where"
}
