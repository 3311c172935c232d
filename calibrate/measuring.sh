# shellcheck shell=bash
# The measuring stage, which `measure` and `run` share. It leaves the campaign in OUTPUT.

# shellcheck source=calibrate/launch.sh
source "$SMPI_ZOO_LIB/launch.sh"
# shellcheck source=calibrate/placement.sh
source "$SMPI_ZOO_LIB/placement.sh"

BENCH=$SMPI_ZOO_BIN/smpi-zoo-bench

measuring_usage() {
  cat <<TEXT
Usage: smpi-zoo $COMMAND [options]
$1

  --hosts LIST       two or four hosts, with commas; A,B,C,D pairs A with B and C with D
                     (default: the nodes of the testbed, else this machine)
  -o, --output DIR   the new campaign's folder (default: results/DATE-TIME)
TEXT
  "$BENCH" --help | sed -n '/--budget/,$p' | grep -v -e --dry-run
}

parse_measuring_options() {
  local description=$1 hosts=${SMPI_ZOO_HOSTS-}
  shift
  OUTPUT=results/$(date +%Y%m%d-%H%M%S) BUDGET=60 BENCH_OPTIONS=()
  while (($#)); do
    TAKEN=1
    case $1 in
    -h | --help) measuring_usage "$description" && exit ;;
    --hosts | --hosts=*) take_value "$@" && hosts=$VALUE ;;
    -o | --output | --output=*) take_value "$@" && OUTPUT=$VALUE ;;
    --budget | --budget=*) take_value "$@" && BUDGET=$VALUE BENCH_OPTIONS+=(--budget "$VALUE") ;;
    *) BENCH_OPTIONS+=("$1") ;;
    esac
    shift "$TAKEN"
  done
  # The benchmark knows its own options and what a campaign looks like: let it object first.
  local complaint status=0
  complaint=$("$BENCH" --dry-run -o "$OUTPUT" "${BENCH_OPTIONS[@]}" 2>&1) || status=$?
  ((status != 2)) || wrong_usage "${complaint#smpi-zoo-bench: }"
  ((status == 0)) || fail "${complaint#smpi-zoo-bench: }"
  parse_hosts "$hosts"
}

is_finished() {
  local files=("$OUTPUT"/*.meta)
  [[ -e ${files[0]} ]] && ! grep -qx 'Finished: no' -- "${files[@]}"
}

measure() {
  local limit_s status=0
  limit_s=$(LC_ALL=C awk -v budget="$BUDGET" 'BEGIN { printf "%d", 1.5 * budget + 60 }')
  place_ranks
  launch_command "$BENCH" -o "$(realpath -m -- "$OUTPUT")" "${BENCH_OPTIONS[@]}"
  say "measuring on ${HOSTS[*]:-this machine}, into $OUTPUT"
  timeout --foreground -k 5 "$limit_s" "${LAUNCH[@]}" </dev/null >&2 || status=$?
  is_finished && return
  ((status != 124 && status != 137)) || fail "the launch hung, and was ended after $limit_s s"
  fail "the benchmark did not finish (the launcher's status was $status)"
}
