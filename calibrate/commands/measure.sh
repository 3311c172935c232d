# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

parse_measuring_options "Measures the network, and writes a campaign for \`smpi-zoo fit\`." take_measuring_option "$@"
measure
echo "Measured. Next: smpi-zoo fit $(quoted "$OUTPUT")"
