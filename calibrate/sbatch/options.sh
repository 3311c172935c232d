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
  --across-leaves    take two nodes under one leaf switch and two under another
  --dry-run, --print  only print the script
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
  -q, --qos NAME     the quality of service
  -C, --constraint LIST  the features that the nodes need
  -x, --exclude LIST  the nodes to avoid
  -F, --nodefile FILE  the nodes to use, from a hostfile
  -M, --clusters LIST  the cluster to submit to
  -b, --begin TIME   start no earlier than this
  -d, --dependency LIST  start after these jobs
  --mail-type TYPE   when Slurm sends mail
  --get-user-env     start from the login environment
  --no-exclusive     do not ask for whole nodes; other jobs will then disturb the samples
  -W, --wait         wait for all runs, show their state, and fail unless all are done

Options of `smpi-zoo measure`; give any others after --:
  --budget SECONDS   time for each run's measuring (default: sized to --time, if that is given)
  --launcher LINE    srun, mpiexec, or a command line
  --mpi NAME         measure with this MPI library of the build
  --patience SECONDS  end a launch that stays silent this long
  --plan FILE        add the follow-ups of a plan.csv
  --only LIST        run only these experiments
  --seed N           seed of the random draws
  --min-size SIZE    smallest message of the zoo
  --max-size SIZE    largest message of the zoo
TEXT
}

MAY_LACK_VALUE='--status --resume --get-user-env'

# Slurm's options that have a value here, by long name; and all its options, for the script.
declare -A GIVEN=()
DIRECTIVES=()
# Slurm's options that concern one submission, and would be wrong in a script that is used again.
ONCE=()
ACTION=start CAMPAIGN='' PRINTS=false WAITS=false PARSABLE=false EXCLUSIVE=true AT_ONCE=false ACROSS_LEAVES=false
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

# After --, what is not listed here is the benchmark's.
take_shaping_option() {
  SHAPES_CAMPAIGN=$1
  [[ $# == 1 || -n $2 || $1 == --setting ]] || wrong_usage "$1 needs a value"
  case $1 in
  --module) read -ra WORDS <<<"${2//,/ }" && MODULES+=("${WORDS[@]}") ;;
  --setting) add_setting "$2" ;;
  --pairs) PAIRS_WANTED=$2 ;;
  --every) EVERY_S=$(slurm_seconds "$@") ;;
  --repeat)
    [[ $2 =~ ^[1-9][0-9]{0,5}$ ]] || wrong_usage "--repeat takes a whole number from 1, not '$2'"
    REPEATS=$2
    ;;
  --budget) BUDGET=$2 ;;
  --mpi) use_mpi "$2" && MEASURE_OPTIONS+=("$@") ;;
  --launcher | --patience) MEASURE_OPTIONS+=("$@") ;;
  --plan) BENCH_OPTIONS+=(--plan "$(absolute_path "$2")") ;;
  *) BENCH_OPTIONS+=("$@") ;;
  esac
}

take_slurm_option() {
  local hosts
  case $1 in
  --wait) WAITS=true ;;
  --parsable) PARSABLE=true ;;
  -H | --hold | --test-only | -v | --verbose) ONCE+=("$1${2-}") ;;
  -s | --oversubscribe | --exclusive) EXCLUSIVE=false DIRECTIVES+=("$1${2:+=$2}") ;;
  -a | --array) wrong_usage "the job array is made from --repeat, --pairs and --setting, not --array" ;;
  --wrap) wrong_usage "--wrap would replace the job script" ;;
  --hosts | --hostfile) wrong_usage "Slurm gives the nodes here: name them with -w, -F or --pairs, not $1" ;;
  --begin | --dependency) GIVEN[${1#--}]=$2 ;;
  --nodefile)
    hosts=$(hostfile_hosts "$2")
    take_slurm_option --nodelist "$(cut -d ' ' -f 1 <<<"$hosts" | paste -sd,)"
    ;;
  --chdir) GIVEN[chdir]=$(absolute_path "$2") ;;
  --*) GIVEN[${1#--}]=${2-} DIRECTIVES+=("$1${2+=$2}") ;;
  *) DIRECTIVES+=("$1${2-}") ;;
  esac
}

take_sbatch_option() {
  case $1 in
  --print) PRINTS=true ;;
  --status | --resume) ACTION=${1#--} CAMPAIGN=${2-$CAMPAIGN} ;;
  --campaign)
    [[ -n $2 ]] || wrong_usage "--campaign needs a value"
    CAMPAIGN=$2
    ;;
  --across-leaves) ACROSS_LEAVES=true SHAPES_CAMPAIGN=$1 ;;
  --at-once) AT_ONCE=true ;;
  --no-exclusive) EXCLUSIVE=false ;;
  --mpi | --module | --setting | --pairs | --every | --repeat) take_shaping_option "$@" ;;
  --budget | --launcher | --patience | --only | --seed | --min-size | --max-size | --plan) take_shaping_option "$@" ;;
  *) "$take_other_option" "$@" ;;
  esac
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
  local take_other_option=take_slurm_option words=("$@")
  [[ $* != *[$'\n\r']* ]] || wrong_usage "a job script cannot hold an option with a line break"
  parse_options --open "$(sbatch_usage)" take_sbatch_option "$@"
  if ((${#ARGUMENTS[@]} > 0 && ${#ARGUMENTS[@]} < $#)) && [[ ${words[-${#ARGUMENTS[@]} - 1]} == -- ]]; then
    take_other_option=take_shaping_option
    parse_options --open "$(sbatch_usage)" take_sbatch_option "${ARGUMENTS[@]}"
  fi
  refuse_arguments "name the campaign's folder with --campaign"
  check_sbatch_options
}
