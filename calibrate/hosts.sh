# shellcheck shell=bash
# Where to measure. Each function fills the array HOSTS with one, two or four names; an empty one
# means this machine.

in_allocation() { [[ -n ${SLURM_JOB_ID-} && -n ${SLURM_JOB_NODELIST-} ]]; }

is_host_name() { [[ $1 =~ ^[A-Za-z0-9_][A-Za-z0-9._-]*$ ]]; }

# is_among WORD WORD...
is_among() {
  local word
  for word in "${@:2}"; do [[ $word != "$1" ]] || return 0; done
  return 1
}

is_known_host() {
  getent ahosts "$1" >/dev/null && return
  # An alias in ssh's configuration is as good as a name.
  has ssh && getent ahosts "$(ssh -G "$1" 2>/dev/null | sed -n 's/^hostname //p')" >/dev/null
}

# One name a line, from a list such as "a,b" or "node[1-4]".
expand_hosts() {
  if [[ $1 != *[[/]* ]]; then
    tr -s ', ' '\n' <<<"$1" | sed '/^$/d'
  elif has scontrol; then
    scontrol show hostnames "$1"
  else
    echo "$1"
  fi
}

# The first four of the names, or two, or the only one.
take_first_hosts() { HOSTS=("${@:1:$(($# >= 4 ? 4 : 2))}"); }

check_hosts() {
  local host allocated=()
  ! in_allocation || mapfile -t allocated < <(expand_hosts "$SLURM_JOB_NODELIST")
  for host in "${HOSTS[@]}"; do
    is_host_name "$host" || wrong_usage "'$host' is no host name"
    if in_allocation; then
      is_among "$host" "${allocated[@]}" ||
        fail "$host is not among this Slurm job's nodes ($SLURM_JOB_NODELIST)"
    else
      is_known_host "$host" || fail "unknown host '$host': this machine cannot resolve that name"
    fi
  done
}

parse_hosts() {
  mapfile -t HOSTS < <(expand_hosts "$1")
  [[ ${#HOSTS[@]} == [124] ]] || wrong_usage "--hosts takes two or four names, not '$1'"
}

# "NAME RANKS" for each different host of a hostfile, in its order.
hostfile_hosts() {
  [[ -r $1 && ! -d $1 ]] || fail "cannot read the hostfile $1"
  local list count
  head -c 32000000 -- "$1" | LC_ALL=C awk -f "$SMPI_ZOO_LIB/hostfile.awk" | while read -r list count _; do
    if [[ $list == *[* ]]; then expand_hosts "$list" | sed "s/\$/ $count/"; else echo "$list $count"; fi
  done | awk '$2 > 0 { key = tolower($1); if (!(key in ranks)) names[++total] = $1; ranks[key] += $2 }
    END { for (i = 1; i <= total; i++) print names[i], ranks[tolower(names[i])]; exit !total }' ||
    fail "the hostfile $1 names no host"
}

# LSF may list a launch node first, with one slot, where the compute nodes have several.
read_hostfile() {
  local hosts names
  hosts=$(hostfile_hosts "$1")
  mapfile -t names < <(cut -d ' ' -f 1 <<<"$hosts")
  if awk '($2 == 1) != (NR == 1) { odd = 1 } END { exit odd || NR < 2 }' <<<"$hosts"; then
    if ((${#names[@]} > 2)); then
      say "warning: left out ${names[0]}: with its one slot in $1, it looks like a launch node. --hosts can name it"
      names=("${names[@]:1}")
    else
      say "warning: with its one slot in $1, ${names[0]} looks like a launch node, not a compute node"
    fi
  fi
  take_first_hosts "${names[@]}"
}

default_hosts() {
  local names=()
  if in_allocation; then
    mapfile -t names < <(expand_hosts "$SLURM_JOB_NODELIST")
    ((${#names[@]})) || fail "cannot list this Slurm job's nodes ($SLURM_JOB_NODELIST)"
  else
    mapfile -t names < <(expand_hosts "${SMPI_ZOO_HOSTS-}")
  fi
  take_first_hosts "${names[@]}"
}
