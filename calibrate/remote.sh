# shellcheck shell=bash
# Rank 0 writes the samples. Where its node does not see OUTPUT, they go to a folder of that node,
# and the launcher brings them home.

# on_first_host SECONDS SCRIPT ARGUMENT...
on_first_host() {
  # shellcheck disable=SC2034 # launch_command reads them
  local RANKS=1 RANK_HOSTS=("${RANK_HOSTS[0]}") LAUNCH
  launch_command /bin/sh -c "$2" sh "${@:3}"
  run_limited "$1" "${LAUNCH[@]}"
}

# Sets REMOTE_FOLDER, to nothing if rank 0 sees the existing folder OUTPUT.
# shellcheck disable=SC2016 # the node's shell expands the script
find_remote_folder() {
  REMOTE_FOLDER=''
  local host=${RANK_HOSTS[0]-localhost} marker answer
  [[ $LAUNCHER_KIND != line && $host != localhost && ${host%%.*} != "${HOSTNAME%%.*}" ]] || return 0
  marker=$(mktemp "$(realpath -- "$OUTPUT")/.visible-XXXXXX")
  answer=$(on_first_host "$PATIENCE_S" \
    'if test -e "$1"; then echo folder:; else echo "folder:$(mktemp -d /tmp/smpi-zoo-XXXXXX)"; fi' \
    "$marker") || true
  rm -f -- "$marker"
  [[ $answer =~ folder:([^$'\n']*) ]] || return
  REMOTE_FOLDER=${BASH_REMATCH[1]}
  [[ -z $REMOTE_FOLDER ]] ||
    say "$host does not see $OUTPUT: the samples go to $host:$REMOTE_FOLDER, and come here at the end"
}

# The node's copy goes only once this one is whole: gzip's checksum vouches for that.
# shellcheck disable=SC2016
fetch_remote_folder() {
  on_first_host 3600 'tar -czf - -C "$1" .' "$REMOTE_FOLDER" |
    (cd -- "$OUTPUT" && tar -xzf - --no-overwrite-dir) ||
    fail "cannot fetch the samples: copy ${RANK_HOSTS[0]}:$REMOTE_FOLDER to $OUTPUT yourself"
  on_first_host "$PATIENCE_S" 'rm -r "$1"' "$REMOTE_FOLDER" || true
}
