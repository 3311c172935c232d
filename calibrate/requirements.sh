# shellcheck shell=bash
# What the product needs from the machine. Things are looked for, not packages, so that modules and
# conda serve as well as Debian.

# purpose | kind | name | Debian packages
requirements() {
  cat <<'TABLE'
run|command|cc|gcc libc6-dev
run|mpi|mpicc|mpich libmpich-dev
run|header|gsl/gsl_rng.h|libgsl-dev
run|command|smpicc|libsimgrid-dev
run|command|Rscript|r-base-core
run|r|data.table|r-cran-data.table
run|r|ggplot2|r-cran-ggplot2
run|r|jsonlite|r-cran-jsonlite
run|r|optparse|r-cran-optparse
run|r|processx|r-cran-processx
run|r|xml2|r-cran-xml2
run|r|yaml|r-cran-yaml
run|header|pcap/pcap.h|libpcap-dev
run|header|hwloc.h|libhwloc-dev
run|header|otf2/otf2.h|libotf2-trace-dev
run|r|rmarkdown|r-cran-rmarkdown
run|command|pandoc|pandoc
run|command|g++|g++
test|command|gfortran|gfortran
test|command|tcpdump|tcpdump
test|command|ethtool|ethtool
test|command|pj_dump|pajeng
test|command|otf2-print|otf2-tools
test|command|chromium|chromium
test|command|zip|zip
test|command|mpicc.mpich|mpich libmpich-dev
test|command|mpicc.openmpi|openmpi-bin libopenmpi-dev
test|command|tc|iproute2
test|command|nft|nftables
test|command|pgrep|procps
test|command|slurmctld|slurmctld
test|command|slurmd|slurmd
test|command|sbatch|slurm-client
test|command|munged|munge
test|command|man|man-db
test|command|git|git
test|file|/usr/share/modules/init/bash|environment-modules
test|header|cmocka.h|libcmocka-dev
test|r|testthat|r-cran-testthat
long|file|/usr/share/i18n/locales/fr_FR|locales
long|command|aarch64-linux-gnu-gcc|gcc-aarch64-linux-gnu
long|file|/usr/aarch64-linux-gnu/include/stdio.h|libc6-dev-arm64-cross
long|command|qemu-aarch64|qemu-user
test|command|NPmpich2|netpipe-mpich2
long|command|qemu-system-x86_64|qemu-system-x86
long|command|ucx_info|ucx-utils
long|command|hpcc|hpcc
benchmark|command|hpcc|hpcc
benchmark|command|lmp|lammps
benchmark|command|gmx_mpi|gromacs
benchmark|command|/usr/bin/time|time
lint|command|clang-format|clang-format
lint|command|clang-tidy|clang-tidy
lint|command|shellcheck|shellcheck
lint|r|lintr|r-cran-lintr
lint|r|roxygen2|r-cran-roxygen2
TABLE
}

# is_present KIND NAME
is_present() {
  case $1 in
  command) command -v "$2" >/dev/null ;;
  mpi) command -v "${MPICC:-$2}" >/dev/null ;;
  file) [[ -e $2 ]] ;;
  header)
    # shellcheck disable=SC2086 # CPPFLAGS holds several words
    ${CC:-cc} ${CPPFLAGS-} -E -include "$2" -x c /dev/null >/dev/null 2>&1
    ;;
  r)
    : "${R_PACKAGES= $(Rscript -e 'cat(.packages(all.available = TRUE))' 2>/dev/null || true) }"
    [[ $R_PACKAGES == *" $2 "* ]]
    ;;
  esac
}

# missing_packages PURPOSE...: one Debian package a line.
missing_packages() {
  local purpose kind name packages
  requirements | while IFS='|' read -r purpose kind name packages; do
    [[ " $* " != *" $purpose "* ]] || is_present "$kind" "$name" </dev/null || echo "${packages// /$'\n'}"
  done | sort -u
}
