# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

fit_options=() measuring_options=()
for word in "$@"; do
  if [[ $word == --noisy ]]; then fit_options+=("$word"); else measuring_options+=("$word"); fi
done
parse_measuring_options "Measures the network, fits a platform and validates it in SimGrid.

  --noisy            also build the platform library, which draws the measured noise" \
  "${measuring_options[@]}"
# Node hours are dear: find out before measuring, not after.
if ! can_analyse || ! has smpirun; then
  fail "this needs R and SimGrid. Without them, use \`smpi-zoo measure\` and fit elsewhere"
fi
measure
[[ $OUTPUT != -* ]] || OUTPUT=./$OUTPUT
analyse fit "$OUTPUT" "${fit_options[@]}"
[[ -e $OUTPUT/platform.xml ]] || exit 0
echo
analyse validate "$OUTPUT"
