# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

fit_options=() measuring_options=()
for word in "$@"; do
  if [[ $word =~ ^--(noisy|verbose)$ ]]; then fit_options+=("$word"); else measuring_options+=("$word"); fi
done
parse_measuring_options "Measures the network, fits a platform, validates it and writes a report.

  --noisy            also build the platform library, which draws the measured noise
  --verbose          print every table and finding" \
  "${measuring_options[@]}"
# Node hours are dear: find out before measuring, not after.
if ! can_analyse || ! has smpirun; then
  fail "this needs R and SimGrid. Without them, use \`smpi-zoo measure\` and fit elsewhere"
fi
compiler=${CXX:-c++}
[[ ${fit_options[*]} != *--noisy* ]] || has "${compiler%% *}" || fail "--noisy needs a C++ compiler, such as g++"
measure
[[ $OUTPUT != -* ]] || OUTPUT=./$OUTPUT
analyse finish "$OUTPUT" "${fit_options[@]}"
