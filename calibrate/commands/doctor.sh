# shellcheck shell=bash
# shellcheck source=calibrate/measuring.sh
source "$SMPI_ZOO_LIB/measuring.sh"

doctor_usage() {
  cat <<'TEXT'
Usage: smpi-zoo doctor
Says what is installed, what is missing, what each gap costs and how to mend it. It starts two ranks
for a moment: on this machine, or on the nodes of the Slurm job. It fails only if nothing can be measured.

  -h, --help   show this text
TEXT
}

GAPS=0 HAS_R=false

# The status of a trial launch that failed under a low limit on locked memory.
LOCKED_OUT=3

# present PART DETAIL
present() { printf 'ok       %-9s %s\n' "$1" "$2"; }

# gap PART DETAIL COST REMEDY
gap() {
  printf 'missing  %-9s %s\n%19s%s\n%19s%s\n' "$1" "$2" '' "costs: $3" '' "mend: $4"
  GAPS=$((GAPS + 1))
}

lacking_commands() {
  local name
  for name in "$@"; do PATH=$PATH:/usr/sbin:/sbin has "$name" || printf '%s ' "$name"; done
}

examine_benchmark() {
  local output status=0 mpis
  mpis=$(built_mpis)
  output=$("$BENCH" --help 2>&1) || status=$?
  case $status in
  0) present benchmark "$BENCH${mpis:+; --mpi takes: $mpis}" ;;
  126) gap benchmark "it was built for another processor than this $HOSTTYPE" "no measuring on this machine" \
    "nothing, if the compute nodes have that processor: run the doctor there" ;;
  *) gap benchmark "it does not start: ${output##*"$BENCH: "}" "no measuring" \
    "load the MPI and GSL modules that the build used" ;;
  esac
  return "$status"
}

# In a subshell, since choosing a launcher ends the command when none works.
try_launcher() (
  COMMAND='' HOSTS=()
  trap '[[ $? == 0 || -z $LOW_LOCKED_MEMORY ]] || exit "$LOCKED_OUT"' EXIT
  ! in_allocation || default_hosts
  HOSTS=("${HOSTS[@]:0:2}")
  place_first_ranks
  choose_launcher "${SMPI_ZOO_LAUNCHER:-auto}"
  launcher_works || fail "${LAUNCHER[*]}: $PROBE_OUTCOME"
  echo "${LAUNCHER[*]} starts one world of two ranks"
)

examine_launcher() {
  local outcome remedy="load the build's MPI module, or name its launcher in SMPI_ZOO_LAUNCHER or --launcher"
  outcome=$(try_launcher 2>&1) && present launcher "$outcome" && return
  (($? != LOCKED_OUT)) || remedy=$LOCKED_MEMORY_REMEDY
  gap launcher "${outcome#smpi-zoo: }" "no measuring" "$remedy"
  return 1
}

examine_rdma() {
  if ! find_event rdma "$("$BENCH" --rdma 2>&1)"; then
    present RDMA "no active port on this machine, so locked memory does not matter here"
  elif note_locked_memory && [[ -n $LOW_LOCKED_MEMORY ]]; then
    gap RDMA "$LOW_LOCKED_MEMORY" "MPI hangs, fails, or falls back to TCP" "$LOCKED_MEMORY_REMEDY"
  else
    present RDMA "${EVENT[port]} is active, and enough memory may be locked"
  fi
}

examine_capture() {
  if grep -qx '# PCAP = yes' "$SMPI_ZOO_LIB/build.sh"; then
    present capture "built with libpcap; capturing takes CAP_NET_RAW, which the testbed gives"
  else
    gap capture "built without libpcap" "no packet counts for ping, and no --capture" \
      "install libpcap (Debian: libpcap-dev) and run make again"
  fi
}

examine_hwloc() {
  if grep -qx '# HWLOC = yes' "$SMPI_ZOO_LIB/build.sh"; then
    present hwloc "the measured ranks are bound near the NIC"
  else
    gap hwloc "built without it" "ranks are bound without regard to the NIC" \
      "install hwloc 2.1 or later (Debian: libhwloc-dev) and run make again"
  fi
}

with_package() { R_LIBS="$SMPI_ZOO_LIB/R${R_LIBS:+:$R_LIBS}" Rscript --no-init-file -e "$1" 2>&1; }

examine_r() {
  local cost="no fit, validate, report, compare or check here; copy the campaign to a machine that has them"
  local outcome
  if ! has Rscript; then
    gap R "Rscript is not on the PATH" "$cost" "load or install R 4.1 or later (Debian: r-base-core)"
  elif [[ ! -d $SMPI_ZOO_LIB/R/smpizoo ]]; then
    gap R "this build lacks the smpizoo package" "$cost" "run make again: it names the R packages that it lacks"
  elif outcome=$(Rscript --no-init-file "$SMPI_ZOO_LIB/lacking.R" "$SMPI_ZOO_LIB/R/smpizoo/DESCRIPTION" 2>&1) &&
    [[ -n $outcome ]]; then
    gap R "R lacks these packages: $outcome" "$cost" "install.packages() them (Debian: r-cran-NAME)"
  elif outcome=$(with_package 'library(smpizoo); cat(R.version.string, "with smpizoo and what it imports")'); then
    HAS_R=true
    present R "$outcome"
  else
    gap R "$(head -n 1 <<<"${outcome#Error: }")" "$cost" "load the R that the build used"
  fi
}

examine_simgrid() {
  local cost="no validate, so a platform stays unproven" outcome
  if ! has smpirun; then
    gap SimGrid "smpirun is not on the PATH" "$cost" "install SimGrid 3.32 or later (Debian: libsimgrid-dev)"
  elif ! $HAS_R; then
    present SimGrid "$(smpirun -version 2>&1 | head -n 1); not tried, for want of R"
  elif outcome=$(with_package 'smpizoo:::try_runtime()'); then
    present SimGrid "$(smpirun -version 2>&1 | head -n 1), and the runtime times its messages"
  else
    gap SimGrid "$(grep -m 1 '^Error' <<<"$outcome" | cut -d ' ' -f 2-)" "no validate and no simulate" \
      "use a SimGrid 3.32 or later that comes with its headers, such as Debian's libsimgrid-dev"
  fi
}

examine_testbed() {
  local refusal lacking
  if ! refusal=$("$SMPI_ZOO_BIN/smpi-zoo" testbed --rate 1gbit -- true 2>&1); then
    gap testbed "$(head -n 1 <<<"${refusal#smpi-zoo testbed: }")" "no trial on one machine; real nodes do not need it" \
      "install iproute2 and util-linux, and allow unprivileged user namespaces"
    return
  fi
  lacking=$(lacking_commands slurmctld slurmd munged)
  present testbed "namespaces and shaped links work${lacking:+; --slurm lacks ${lacking% }}"
}

parse_options "$(doctor_usage)" : "$@"
refuse_arguments

echo "smpi-zoo $VERSION in $(dirname -- "$SMPI_ZOO_BIN")"
can_measure=true
examine_benchmark && examine_launcher || can_measure=false
examine_rdma
examine_capture
examine_hwloc
examine_r
examine_simgrid
if has pandoc; then
  present pandoc "$(pandoc --version | head -n 1)"
else
  gap pandoc "it is not on the PATH" "no report page" "install pandoc"
fi
if [[ -z $(lacking_commands sbatch squeue srun scontrol) ]]; then
  present Slurm "$(command -v sbatch)"
else
  gap Slurm "no $(lacking_commands sbatch squeue srun scontrol)on the PATH" "\`smpi-zoo sbatch\` can only print its script" \
    "submit from the login node; under another scheduler, give \`measure\` the job's --hostfile"
fi
examine_testbed
echo
if ((GAPS == 0)); then echo "Nothing is missing."; else echo "Gaps: $GAPS."; fi
$can_measure
