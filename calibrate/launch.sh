# shellcheck shell=bash
# Starts a program as RANKS ranks, one on each of RANK_HOSTS in order, whatever the launcher.

# shellcheck source=calibrate/events.sh
source "$SMPI_ZOO_LIB/events.sh"
# shellcheck source=calibrate/hosts.sh
source "$SMPI_ZOO_LIB/hosts.sh"
# shellcheck source=calibrate/locked_memory.sh
source "$SMPI_ZOO_LIB/locked_memory.sh"
# shellcheck source=calibrate/watch.sh
source "$SMPI_ZOO_LIB/watch.sh"

BENCH=$SMPI_ZOO_BIN/smpi-zoo-bench
PROBE_LIMIT_S=30

# The launcher's words, and how to tell it where ranks go: srun, hydra, intel, openmpi, or line
# for a line that says so itself.
LAUNCHER=() LAUNCHER_KIND=

# use_mpiexec PATH: as the build found it, unless the campaign is measured where it does not exist.
use_mpiexec() {
  MPIEXEC=$1
  has "$MPIEXEC" || MPIEXEC=${MPIEXEC##*/}
}

use_mpiexec "$BUILT_MPIEXEC"
MPIEXEC=${SMPI_ZOO_MPIEXEC:-$MPIEXEC}

built_mpis() { cut -d ' ' -f 1 "$SMPI_ZOO_LIB/mpis" | xargs; }

# use_mpi NAME: the benchmark and the launcher of one of the build's MPI libraries.
use_mpi() {
  local name bench launcher
  while read -r name bench launcher; do
    [[ -n $name && ${name,,} == "${1,,}" ]] || continue
    BENCH=${SMPI_ZOO_BIN%/*}/$bench
    use_mpiexec "$launcher"
    return
  done <"$SMPI_ZOO_LIB/mpis"
  name=$(built_mpis)
  wrong_usage "--mpi: this build has no '$1'${name:+; it has: $name}." \
    "Add it with: make MPIS=NAME=/path/to/mpicc"
}

places_ranks_itself() {
  local word counts='n|np|ppn|ntasks|ntasks-per-node|N|nodes' places='H|w|f|hosts?|nodelist|hostfile|machinefile'
  for word in "$@"; do
    [[ ! $word =~ ^--?($counts|$places)(=|[0-9]*$) && $word != *'{'@(ranks|hosts)'}'* ]] || return 0
  done
  return 1
}

use_launcher() {
  LAUNCHER=("$@")
  if places_ranks_itself "$@" || [[ ! ${1##*/} =~ ^(srun$|mpiexec|mpirun|orterun) ]]; then
    LAUNCHER_KIND=line
  elif [[ ${1##*/} == srun ]]; then
    LAUNCHER_KIND=srun
  else
    case $("$1" --version 2>&1) in
    *'Open MPI'* | *OpenRTE*) LAUNCHER_KIND=openmpi ;;
    *'Intel(R) MPI'*) LAUNCHER_KIND=intel ;;
    *) LAUNCHER_KIND=hydra ;;
    esac
  fi
}

# Whether the user told this launcher where to bind ranks, or not to.
is_binding_given() {
  [[ ! ${LAUNCHER[*]} =~ [\ ](--?(bind-to|binding|cpu[-_]bind|rankfile|cpu-list)|I_MPI_PIN) ]] || return 0
  case $LAUNCHER_KIND in
  # With its _TYPE, it is what srun left for an enclosing step.
  srun) [[ -n ${SLURM_CPU_BIND-} && ! -v SLURM_CPU_BIND_TYPE ]] ;;
  hydra) [[ -n ${HYDRA_BINDING-} ]] ;;
  intel) [[ -n ${I_MPI_PIN-}${I_MPI_PIN_PROCESSOR_LIST-}${I_MPI_PIN_DOMAIN-} ]] ;;
  openmpi) [[ ${OMPI_MCA_hwloc_base_binding_policy:-none} != none ]] ;;
  *) false ;;
  esac
}

joined_rank_hosts() { (IFS=, && echo "${RANK_HOSTS[*]}"); }

place_with_line() {
  local hosts
  hosts=$(joined_rank_hosts)
  LAUNCH=("${LAUNCH[@]//'{ranks}'/$RANKS}")
  LAUNCH=("${LAUNCH[@]//'{hosts}'/${hosts:-localhost}}" "$@")
}

# What the job asked for each of its tasks must not limit a step with other tasks.
place_with_srun() {
  local binding=(SLURM_CPU_BIND=none)
  ! is_binding_given || binding=()
  LAUNCH=(env -u SLURM_NTASKS_PER_NODE -u SLURM_NNODES -u SLURM_JOB_NUM_NODES -u SLURM_GPUS_PER_TASK
    -u SLURM_TRES_PER_TASK -u SLURM_NTASKS_PER_GPU "${binding[@]}"
    "${LAUNCH[@]}" --export=ALL --overlap --overcommit --kill-on-bad-exit --ntasks="$RANKS")
  ((${#RANK_HOSTS[@]} == 0)) || LAUNCH+=(--distribution=arbitrary --nodelist="$(joined_rank_hosts)")
  LAUNCH+=("$@")
}

place_with_hydra() {
  # Left to itself in a job, Hydra takes the nodes in Slurm's order, whatever -hosts says.
  if in_allocation && has srun && [[ -z ${HYDRA_LAUNCHER-} && ${LAUNCH[*]} != *-@(launcher|bootstrap)* ]]; then
    # Through the PATH, since Hydra cuts its agent's path at spaces. The extra arguments, which
    # Slurm 23.11 and later set, are meant for srun and not for the agent.
    LAUNCH=(env -u HYDRA_LAUNCHER_EXTRA_ARGS -u I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS
      "PATH=$PATH:$SMPI_ZOO_LIB" "${LAUNCH[@]}" -launcher rsh -launcher-exec srun-agent)
  fi
  # The other nodes may lack this folder, which Hydra would take for a fatal error.
  ((${#RANK_HOSTS[@]} == 0)) || LAUNCH+=(-hosts "$(joined_rank_hosts)" -wdir /)
  LAUNCH+=(-n "$RANKS" "$@")
}

# Left to itself, it fills the first host, follows Slurm's counts of tasks, and pins the first rank of
# each host to the same core of a shared kernel.
place_with_intel() {
  local pinning=(I_MPI_PIN=off)
  ! is_binding_given || pinning=()
  LAUNCH=(env I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=off "${pinning[@]}" "${LAUNCH[@]}")
  ((${#RANK_HOSTS[@]} == 0)) || LAUNCH+=(-ppn 1)
  place_with_hydra "$@"
}

place_with_openmpi() {
  # It would bind every node's first rank to core 0, which testbed nodes share.
  is_binding_given || LAUNCH+=(--bind-to none)
  LAUNCH+=(--oversubscribe)
  ((EUID != 0)) || LAUNCH+=(--allow-run-as-root)
  if ((${#RANK_HOSTS[@]} == 0)); then
    LAUNCH+=(-n "$RANKS" "$@")
    return
  fi
  # It starts remote ranks with an empty environment, but for its own variables.
  local name host separator=() exports=()
  for name in $(compgen -e); do
    if [[ $name =~ ^(UCX_|FI_|PSM[23]_|HCOLL_|UCC_|SMPI_ZOO_SETTINGS$|LD_LIBRARY_PATH$) ||
      " ${SMPI_ZOO_SETTINGS-} " == *" $name "* ]]; then
      exports+=(-x "$name")
    fi
  done
  # A host with fewer slots than ranks counts as oversubscribed, and its ranks then yield when idle.
  for host in "${RANK_HOSTS[@]}"; do
    LAUNCH+=("${separator[@]}" -n 1 -H "$host:$RANKS" "${exports[@]}" "$@")
    separator=(:)
  done
}

# Cray MPICH aborts if it is to take the card of a rank's NUMA domain while the rank spans several,
# as ours do until MPI has started.
allow_unbound_ranks_on_cray() {
  local policy=${MPICH_OFI_NIC_POLICY:-${CRAY_MPICH_VERSION:+NUMA}}
  [[ ${policy^^} != NUMA || $LAUNCHER_KIND == line ]] || is_binding_given ||
    LAUNCH=(env MPICH_OFI_NIC_POLICY=BLOCK "${LAUNCH[@]}")
}

# Fills the array LAUNCH with the command that runs "$@".
launch_command() {
  LAUNCH=("${LAUNCHER[@]}")
  "place_with_$LAUNCHER_KIND" "$@"
  allow_unbound_ranks_on_cray
}

is_told_the_hosts() { [[ $LAUNCHER_KIND != line || ${LAUNCHER[*]} == *'{hosts}'* ]]; }

# The same for the benchmark, which then checks where its ranks are.
launch_bench_command() {
  local options=()
  ((${#RANK_HOSTS[@]} == 0)) || ! is_told_the_hosts || options+=(--rank-hosts "$(joined_rank_hosts)")
  ! is_binding_given || options+=(--no-bind)
  launch_command "$BENCH" "$@" "${options[@]}"
}

# Tries the launcher on the benchmark. PROBE_OUTCOME says what happened.
launcher_works() {
  local output status=0 start=$SECONDS
  launch_bench_command --probe
  output=$(run_limited "$PROBE_LIMIT_S" "${LAUNCH[@]}" 2>&1) || status=$?
  if find_event world "$output"; then
    if [[ ${EVENT[ranks]} == 1 ]]; then
      PROBE_OUTCOME="it starts one-rank worlds, so it does not match this MPI library"
    elif [[ -n ${EVENT[missed]} ]]; then
      PROBE_OUTCOME="it missed ${EVENT[missed]}, and put its ranks elsewhere"
    else
      PROBE_OUTCOME="it started ${EVENT[ranks]} ranks, not $RANKS"
      [[ ${EVENT[ranks]} != "$RANKS" ]] || return 0
    fi
  elif find_low_locked_memory "$output"; then
    PROBE_OUTCOME="MPI did not start, and $LOW_LOCKED_MEMORY"
  elif ((SECONDS - start >= PROBE_LIMIT_S)); then
    PROBE_OUTCOME="it hung for $PROBE_LIMIT_S s"
  else
    PROBE_OUTCOME="status $status: $(grep -m 1 '[A-Za-z]' <<<"$output" || true)"
  fi
  return 1
}

# The site's own choice of plugin comes first.
srun_candidates() {
  echo srun
  srun --mpi=list 2>&1 | grep -owE 'pmix|pmi2' | sort -ru | sed 's/^/srun --mpi=/'
}

use_first_that_works() {
  local candidate outcomes=''
  for candidate in "$@"; do
    # shellcheck disable=SC2086 # an srun candidate is several words
    if [[ $candidate == srun* ]]; then use_launcher $candidate; else use_launcher "$candidate"; fi
    launcher_works && return
    outcomes+=$'\n'"  $candidate: $PROBE_OUTCOME"
  done
  [[ -z $LOW_LOCKED_MEMORY ]] || fail "no launcher works, and $LOW_LOCKED_MEMORY: $LOCKED_MEMORY_REMEDY.$outcomes"
  fail "no launcher works with this build's MPI. Load the module that the build used, or give" \
    "--launcher.$outcomes"
}

# choose_launcher LINE: the user's line; "srun" or "mpiexec"; or "auto" for whichever works.
choose_launcher() {
  local candidates=()
  if [[ $1 == srun ]] || { [[ $1 == auto ]] && in_allocation && has srun; }; then
    in_allocation || fail "srun needs an allocation: use salloc, or \`smpi-zoo sbatch\`"
    mapfile -t candidates < <(srun_candidates)
    [[ $1 == srun ]] || ! has "$MPIEXEC" || candidates+=("$MPIEXEC")
    use_first_that_works "${candidates[@]}"
    return
  fi
  WORDS=("$MPIEXEC")
  [[ $1 == auto || $1 == mpiexec ]] || split_words --launcher "$1"
  ((${#WORDS[@]})) || wrong_usage "--launcher is empty"
  has "${WORDS[0]}" ||
    fail "cannot find the launcher ${WORDS[0]}: load the MPI module that the build used"
  use_launcher "${WORDS[@]}"
}
