# shellcheck shell=bash disable=SC2034
# The command line of `smpi-zoo sbatch`: its own options, Slurm's, and those of the measuring.

sbatch_usage() {
  cat <<'TEXT'
Usage: smpi-zoo sbatch [options] [-- OPTIONS OF MEASURE]
       smpi-zoo sbatch --status DIR
       smpi-zoo sbatch --resume DIR [options of sbatch]
Writes a job script that measures a campaign, as DIR/job.sh, and submits it to Slurm.

  --campaign DIR     the new campaign's folder (default: results/DATE-TIME)
  --module NAME      load this module in the job; may be repeated
  --print            only print the script; also spelled --dry-run
  --status DIR       show the state of each run of a campaign
  --resume DIR       submit again the runs that are neither done nor in the queue
  -h, --help         show this text

Several runs, as a job array:
  --repeat N         measure everything N times
  --every TIME       start the repeats this far apart, in the formats of --time
  --pairs PAIRS      a run for each pair: all, ring, or a list such as a:b,c:d
                     (all and ring pair the nodes of -w, or those that Slurm offers for -N)
  --setting 'A=1 B=2'  a run with these variables; repeat it to compare. `default` sets none
  --at-once          let the runs overlap in time (default: one after the other)

Options of sbatch keep their meaning, and those not listed here pass through:
  -t, --time TIME    M, M:S, H:M:S, D-H, D-H:M or D-H:M:S; the budget is sized to it
  -N, --nodes N      2 by default; 4 or more add the switch test
  -n, --ntasks N     tasks to allocate; the benchmark chooses its own ranks
  -w, --nodelist LIST  the nodes to use
  -J, --job-name NAME  the job's name (default: smpi-zoo)
  -p, --partition NAME  the partition
  -A, --account NAME  the account to charge
  -D, --chdir DIR    the job's working folder, which then holds the default results/
  -o, --output FILE  the job's log, not the campaign (default: in DIR/logs)
  -e, --error FILE   its errors and progress (default: with the log)
  --mail-type TYPE   when Slurm sends mail
  --get-user-env     start from the login environment
  --no-exclusive     do not ask for whole nodes; other jobs will then disturb the samples
  -W, --wait         wait for all runs, show their state, and fail unless all are done

Options of `smpi-zoo measure`; give any others after --:
  --budget SECONDS   time for each run's measuring (default: sized to --time, if that is given)
  --launcher LINE    srun, mpiexec, or a command line
  --only LIST        run only these experiments
  --seed N           seed of the random draws
  --min-size SIZE    smallest message of the zoo
  --max-size SIZE    largest message of the zoo
TEXT
}

declare -A LONG_NAMES=([J]=job-name [p]=partition [N]=nodes [n]=ntasks [w]=nodelist [D]=chdir [o]=output
  [e]=error [A]=account [t]=time [q]=qos [C]=constraint [x]=exclude [a]=array [b]=begin [d]=dependency
  [M]=clusters [F]=nodefile)

# Slurm's options that have a value here, by long name; and all its options, for the script.
declare -A GIVEN=()
DIRECTIVES=()
# Slurm's options that concern one submission, and would be wrong in a script that is used again.
ONCE=()
ACTION=start CAMPAIGN='' PRINTS=false WAITS=false PARSABLE=false EXCLUSIVE=true AT_ONCE=false
MODULES=() SETTINGS=() REPEATS=1 EVERY_S=0 PAIRS_WANTED='' BUDGET=''
BENCH_OPTIONS=() MEASURE_OPTIONS=() SHAPES_CAMPAIGN=''

add_setting() {
  local word
  WORDS=()
  [[ $1 == default ]] || split_words --setting "$1"
  for word in "${WORDS[@]}"; do
    [[ $word =~ ^[A-Za-z_][A-Za-z0-9_]*= ]] || wrong_usage "--setting takes NAME=VALUE words, not '$word'"
  done
  SETTINGS+=("${WORDS[*]:+export $(quoted "${WORDS[@]}" "SMPI_ZOO_SETTINGS=${WORDS[*]%%=*}")}")
}

take_own_option() {
  take_value "$@"
  [[ -n $VALUE || $OPTION == --setting ]] || wrong_usage "$OPTION needs a value"
  [[ $OPTION == --campaign ]] || SHAPES_CAMPAIGN=$OPTION
  case $OPTION in
  --campaign) CAMPAIGN=$VALUE ;;
  --module) read -ra WORDS <<<"${VALUE//,/ }" && MODULES+=("${WORDS[@]}") ;;
  --setting) add_setting "$VALUE" ;;
  --pairs) PAIRS_WANTED=$VALUE ;;
  --every) EVERY_S=$(slurm_seconds --every "$VALUE") ;;
  --repeat)
    [[ $VALUE =~ ^[1-9][0-9]{0,5}$ ]] || wrong_usage "--repeat takes a whole number from 1, not '$VALUE'"
    REPEATS=$VALUE
    ;;
  --budget) BUDGET=$VALUE ;;
  --launcher | --patience) MEASURE_OPTIONS+=("$OPTION" "$VALUE") ;;
  --plan) BENCH_OPTIONS+=(--plan "$(absolute_path "$VALUE")") ;;
  *) BENCH_OPTIONS+=("$OPTION" "$VALUE") ;;
  esac
}

take_slurm_value() {
  case $1 in
  array) wrong_usage "the job array is made from --repeat, --pairs and --setting, not --array" ;;
  wrap) wrong_usage "--wrap would replace the job script" ;;
  hosts | hostfile) wrong_usage "Slurm gives the nodes here: name them with -w or --pairs, not --$1" ;;
  begin | dependency) GIVEN[$1]=$2 ;;
  chdir) GIVEN[$1]=$(absolute_path "$2") ;;
  *) GIVEN[$1]=$2 DIRECTIVES+=("--$1=$2") ;;
  esac
}

# This command takes no other words, so one without a dash is the value of the option before it.
take_slurm_option() {
  local name=${1#--} known=" ${LONG_NAMES[*]} "
  [[ $1 == --* ]] || name=${LONG_NAMES[${1:1:1}]-}
  if [[ $1 == --*=* ]]; then
    take_slurm_value "${name%%=*}" "${name#*=}"
  elif [[ $1 == -[^-]?* && -n $name ]]; then
    take_slurm_value "$name" "${1:2}"
  elif [[ -n $name && ($known == *" $name "* || ${2--} != -*) ]]; then
    take_value "$@"
    take_slurm_value "$name" "$VALUE"
  elif [[ $1 == -? && ${2--} != -* ]]; then
    DIRECTIVES+=("$1$2") TAKEN=2
  else
    DIRECTIVES+=("$1")
  fi
}

take_other_option() {
  case $1 in
  -W | --wait) WAITS=true ;;
  --parsable) PARSABLE=true ;;
  -H | --hold | --test-only | -v | --verbose) ONCE+=("$1") ;;
  -s | --oversubscribe | --exclusive | --exclusive=*) EXCLUSIVE=false DIRECTIVES+=("$1") ;;
  -[A-Za-z]* | --[a-z]*) take_slurm_option "$@" ;;
  *) wrong_usage "unexpected argument '$1'; name the campaign's folder with --campaign" ;;
  esac
}

# --status DIR, --status=DIR, or --status beside --campaign DIR.
take_action() {
  ACTION=${1:2:6}
  [[ $1 != *=* && ${2--} == -* ]] || { take_value "$@" && CAMPAIGN=$VALUE; }
}

check_sbatch_options() {
  CAMPAIGN=${CAMPAIGN%/}
  if [[ $ACTION != start ]]; then
    [[ -n $CAMPAIGN ]] || wrong_usage "--$ACTION needs the campaign's folder"
    [[ -z $SHAPES_CAMPAIGN ]] || wrong_usage "--$ACTION keeps the campaign as it is: for $SHAPES_CAMPAIGN, edit its job.sh"
    CAMPAIGN=$(absolute_path "$CAMPAIGN")
  fi
  ((EVERY_S == 0 || REPEATS > 1)) || wrong_usage "--every needs --repeat"
  [[ $EVERY_S == 0 || -z ${GIVEN[begin]-} ]] || wrong_usage "--every counts from now, and cannot go with --begin"
  [[ ! ${GIVEN[chdir]-} || -d ${GIVEN[chdir]} ]] || $PRINTS || fail "-D: there is no folder ${GIVEN[chdir]}"
}

parse_sbatch_options() {
  local after_dashes=false
  [[ $* != *[$'\n\r']* ]] || wrong_usage "a job script cannot hold an option with a line break"
  while (($#)); do
    TAKEN=1
    case ${1%%=*} in
    -h | --help) sbatch_usage && exit ;;
    --print | --dry-run) PRINTS=true ;;
    --status | --resume) take_action "$@" ;;
    --at-once) AT_ONCE=true ;;
    --no-exclusive) EXCLUSIVE=false ;;
    --campaign | --module | --setting | --pairs | --every | --repeat) take_own_option "$@" ;;
    --budget | --launcher | --patience | --only | --seed | --min-size | --max-size | --plan) take_own_option "$@" ;;
    --) after_dashes=true SHAPES_CAMPAIGN="the measuring's options" ;;
    *) if $after_dashes; then BENCH_OPTIONS+=("$1"); else take_other_option "$@"; fi ;;
    esac
    shift "$TAKEN"
  done
  check_sbatch_options
}
