# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

parse_measuring_options "Measures the network, fits a platform and validates it in SimGrid." "$@"
# Node hours are dear: find out before measuring, not after.
if ! can_analyse || ! has smpirun; then
  fail "this needs R and SimGrid. Without them, use \`smpi-zoo measure\` and fit elsewhere"
fi
measure
[[ $OUTPUT != -* ]] || OUTPUT=./$OUTPUT
analyse fit "$OUTPUT"
echo
analyse validate "$OUTPUT"
