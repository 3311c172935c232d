# shellcheck shell=bash
# Starts an MPI program with one rank on each of RANK_HOSTS, whatever the MPI library.

MPIEXEC=${SMPI_ZOO_MPIEXEC:-$BUILT_MPIEXEC}

is_known_host() {
  getent ahosts "$1" >/dev/null && return
  # An alias in ssh's configuration is as good as a name.
  has ssh && getent ahosts "$(ssh -G "$1" 2>/dev/null | sed -n 's/^hostname //p')" >/dev/null
}

# Fills the array HOSTS from a list with commas; empty means this machine.
parse_hosts() {
  HOSTS=()
  [[ -n $1 ]] || return 0
  read -ra HOSTS <<<"${1//,/ }"
  [[ ${#HOSTS[@]} == [124] ]] || wrong_usage "--hosts takes two or four names, not '$1'"
  local host
  for host in "${HOSTS[@]}"; do
    [[ $host =~ ^[A-Za-z0-9_][A-Za-z0-9._-]*$ ]] || wrong_usage "'$host' is no host name"
    is_known_host "$host" || fail "unknown host '$host': this machine cannot resolve that name"
  done
}

is_open_mpi() { [[ $("$MPIEXEC" --version 2>&1) =~ Open\ MPI|OpenRTE ]]; }

# Open MPI starts remote ranks with an empty environment, but for its own variables.
open_mpi_exports() {
  local name
  for name in $(compgen -e); do
    [[ $name =~ ^(UCX_|FI_|PSM2_|LD_LIBRARY_PATH$) ]] && EXPORTS+=(-x "$name")
  done
  return 0
}

# Fills the array LAUNCH with the command that runs "$@" as RANKS ranks.
launch_command() {
  has "$MPIEXEC" || fail "cannot find the launcher $MPIEXEC: load the MPI module that the build used"
  LAUNCH=("$MPIEXEC")
  if ! is_open_mpi; then
    ((${#RANK_HOSTS[@]} == 0)) || LAUNCH+=(-hosts "$(IFS=, && echo "${RANK_HOSTS[*]}")")
    LAUNCH+=(-n "$RANKS" "$@")
    return
  fi
  # It would bind every node's first rank to core 0, which testbed nodes share.
  LAUNCH+=(--bind-to none --oversubscribe)
  ((EUID != 0)) || LAUNCH+=(--allow-run-as-root)
  if ((${#RANK_HOSTS[@]} == 0)); then
    LAUNCH+=(-n "$RANKS" "$@")
    return
  fi
  local host separator=() EXPORTS=()
  open_mpi_exports
  for host in "${RANK_HOSTS[@]}"; do
    LAUNCH+=("${separator[@]}" -n 1 -H "$host" "${EXPORTS[@]}" "$@")
    separator=(:)
  done
}
