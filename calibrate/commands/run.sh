# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

fit_options=() measuring_options=()
for word in "$@"; do
  if [[ $word == --noisy ]]; then fit_options+=("$word"); else measuring_options+=("$word"); fi
done
parse_measuring_options "Measures the network, fits a platform, validates it and writes a report.

  --noisy            also build the platform library, which draws the measured noise" \
  "${measuring_options[@]}"
# Node hours are dear: find out before measuring, not after.
if ! can_analyse || ! has smpirun; then
  fail "this needs R and SimGrid. Without them, use \`smpi-zoo measure\` and fit elsewhere"
fi
compiler=${CXX:-c++}
((${#fit_options[@]} == 0)) || has "${compiler%% *}" || fail "--noisy needs a C++ compiler, such as g++"
measure
[[ $OUTPUT != -* ]] || OUTPUT=./$OUTPUT
fitted=$(analyse fit "$OUTPUT" "${fit_options[@]}")
echo "$fitted"
status=0
if [[ -e $OUTPUT/platform.xml ]]; then
  echo
  analyse validate "$OUTPUT" || status=$?
fi
echo
# A bad verdict needs its page most of all; and the platform serves without one.
analyse report "$OUTPUT" || say "warning: no page was written; \`smpi-zoo report\` tries again"
# The line to copy has scrolled away by now.
((status != 0)) || sed -n '/^In short:/,$p' <<<"$fitted"
exit "$status"
