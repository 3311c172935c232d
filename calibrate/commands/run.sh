# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

fit_options=()
take_run_option() {
  case $1 in
  --noisy | --verbose) fit_options+=("$1") ;;
  *) take_measuring_option "$@" ;;
  esac
}

parse_measuring_options "Measures the network, fits a platform, validates it and writes a report.

  --noisy             also build the platform library, which draws the measured noise
  --verbose           print every table and finding" take_run_option "$@"
# Node hours are dear: find out before measuring, not after.
can_analyse || fail "this needs R. Without it, use \`smpi-zoo measure\` and fit elsewhere"
has smpirun || say "warning: the platform will be exported but not validated, since SimGrid is missing"
measure
release_folder
[[ $OUTPUT != -* ]] || OUTPUT=./$OUTPUT
analyse finish "$OUTPUT" "${fit_options[@]}"
