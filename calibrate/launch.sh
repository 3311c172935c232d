# shellcheck shell=bash
# Starts a program as RANKS ranks, one on each of RANK_HOSTS in order, whatever the launcher.

# shellcheck source=calibrate/hosts.sh
source "$SMPI_ZOO_LIB/hosts.sh"
# shellcheck source=calibrate/watch.sh
source "$SMPI_ZOO_LIB/watch.sh"

BENCH=$SMPI_ZOO_BIN/smpi-zoo-bench
PROBE_LIMIT_S=30

# The launcher's words, and how to tell it where ranks go: srun, hydra, openmpi, or line for a
# line that says so itself.
LAUNCHER=() LAUNCHER_KIND=

# The build's own, unless the campaign is measured where that path does not exist.
MPIEXEC=$BUILT_MPIEXEC
has "$MPIEXEC" || MPIEXEC=${MPIEXEC##*/}
MPIEXEC=${SMPI_ZOO_MPIEXEC:-$MPIEXEC}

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
  elif [[ $("$1" --version 2>&1) =~ Open\ MPI|OpenRTE ]]; then
    LAUNCHER_KIND=openmpi
  else
    LAUNCHER_KIND=hydra
  fi
}

joined_rank_hosts() { (IFS=, && echo "${RANK_HOSTS[*]}"); }

place_with_line() {
  local hosts
  hosts=$(joined_rank_hosts)
  LAUNCH=("${LAUNCH[@]//'{ranks}'/$RANKS}")
  LAUNCH=("${LAUNCH[@]//'{hosts}'/${hosts:-localhost}}" "$@")
}

# The job's own task counts must not limit the step; the benchmark chooses its cores itself.
place_with_srun() {
  LAUNCH=(env -u SLURM_NTASKS_PER_NODE -u SLURM_NNODES -u SLURM_JOB_NUM_NODES SLURM_CPU_BIND=none
    "${LAUNCH[@]}" --export=ALL --overlap --overcommit --kill-on-bad-exit --ntasks="$RANKS")
  ((${#RANK_HOSTS[@]} == 0)) || LAUNCH+=(--distribution=arbitrary --nodelist="$(joined_rank_hosts)")
  LAUNCH+=("$@")
}

place_with_hydra() {
  # Left to itself in a job, Hydra takes the nodes in Slurm's order, whatever -hosts says.
  if in_allocation && has srun && [[ -z ${HYDRA_LAUNCHER-} && ${LAUNCH[*]} != *-@(launcher|bootstrap)* ]]; then
    # Through the PATH, since Hydra cuts its agent's path at spaces.
    LAUNCH=(env "PATH=$PATH:$SMPI_ZOO_LIB" "${LAUNCH[@]}" -launcher rsh -launcher-exec srun-agent)
  fi
  # The other nodes may lack this folder, which Hydra would take for a fatal error.
  ((${#RANK_HOSTS[@]} == 0)) || LAUNCH+=(-hosts "$(joined_rank_hosts)" -wdir /)
  LAUNCH+=(-n "$RANKS" "$@")
}

place_with_openmpi() {
  # It would bind every node's first rank to core 0, which testbed nodes share.
  [[ ${LAUNCH[*]} == *-bind-to* ]] || LAUNCH+=(--bind-to none)
  LAUNCH+=(--oversubscribe)
  ((EUID != 0)) || LAUNCH+=(--allow-run-as-root)
  if ((${#RANK_HOSTS[@]} == 0)); then
    LAUNCH+=(-n "$RANKS" "$@")
    return
  fi
  # It starts remote ranks with an empty environment, but for its own variables.
  local name host separator=() exports=()
  for name in $(compgen -e); do
    if [[ $name =~ ^(UCX_|FI_|PSM2_|SMPI_ZOO_SETTINGS$|LD_LIBRARY_PATH$) ||
      " ${SMPI_ZOO_SETTINGS-} " == *" $name "* ]]; then
      exports+=(-x "$name")
    fi
  done
  for host in "${RANK_HOSTS[@]}"; do
    LAUNCH+=("${separator[@]}" -n 1 -H "$host" "${exports[@]}" "$@")
    separator=(:)
  done
}

# Fills the array LAUNCH with the command that runs "$@".
launch_command() {
  LAUNCH=("${LAUNCHER[@]}")
  "place_with_$LAUNCHER_KIND" "$@"
}

# Whether the hosts that the ranks reported are RANK_HOSTS. A node may call itself by another name
# than the user does, but not by the name of another node.
is_placed_as_asked() {
  (($# == RANKS)) || return
  local rank=0 host
  for host in "${@%%.*}"; do
    [[ $host == "${RANK_HOSTS[rank]-}" ]] || ! is_among "$host" "${RANK_HOSTS[@]}" || return
    rank=$((rank + 1))
  done
}

# Tries the launcher on the benchmark. PROBE_OUTCOME says what happened.
launcher_works() {
  local output status=0 reported start=$SECONDS
  launch_command "$BENCH" --probe
  output=$(run_limited "$PROBE_LIMIT_S" "${LAUNCH[@]}" 2>&1) || status=$?
  read -ra reported <<<"$(sed -n 's/^world of [0-9]*: //p' <<<"$output" | head -n 1 | tr -d ,)"
  if ((${#reported[@]} == 1)); then
    PROBE_OUTCOME="it starts one-rank worlds, so it does not match this MPI library"
  elif ((${#reported[@]})); then
    PROBE_OUTCOME="it put the ranks on ${reported[*]}"
    is_placed_as_asked "${reported[@]}" && return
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
