# shellcheck shell=bash
# What a campaign's folder says about its measuring.

has_started() {
  local files=("$1"/*.meta)
  [[ -e ${files[0]} ]]
}

is_finished() { has_started "$1" && ! grep -q '^Finished: no' -- "$1"/*.meta; }

# Whether some table has a row below its header. The threshold search comes before any sample.
has_samples() {
  local table
  for table in "$1"/*.meta; do
    table=${table%.meta}.csv
    [[ ! -f $table || $(head -n 2 -- "$table" | wc -l) -lt 2 ]] || return 0
  done
  return 1
}

# Moves an unfinished attempt, with all that was derived from it, to FOLDER/partial-N.
set_aside() {
  local number=1 file
  has_started "$1" || return 0
  while [[ -e $1/partial-$number ]]; do number=$((number + 1)); done
  mkdir -- "$1/partial-$number"
  for file in "$1"/{*.{meta,csv,pcap,paje,png},{model,ping}.json,platform{,-noisy,-s4u}.*,validation*,report.*} \
    "$1"/{.round-*,hostfile,cfg-flags.txt,00-README.txt,captured}; do
    [[ ! -e $file ]] || mv -- "$file" "$1/partial-$number"
  done
  say "moved an unfinished attempt to $1/partial-$number"
}

# hold_folder FOLDER: makes this command its one writer. What the command starts inherits HOLD, so
# the folder stays held while a launcher outlives a killed command.
hold_folder() {
  local answer host
  coproc HOLDER { exec "$SMPI_ZOO_LIB/hold-folder" "$1"; }
  exec {HOLD}>&"${HOLDER[1]}"
  read -r answer host <&"${HOLDER[0]}"
  [[ $answer != busy ]] || fail "$1 is in use: another smpi-zoo, on $host, is still writing there"
  [[ $answer == held ]] || fail "cannot write in $1: permission denied, or no space"
  SMPI_ZOO_HELD=$(realpath -- "$1")
  export SMPI_ZOO_HELD
  trap release_folder EXIT
}

# A folder that nothing was written in goes too.
release_folder() {
  local holder=${HOLDER_PID-}
  [[ -z $holder ]] || { echo >&"$HOLD" && wait "$holder"; } || true
  rmdir -- "$SMPI_ZOO_HELD" 2>/dev/null || true
  unset SMPI_ZOO_HELD
  trap - EXIT
}
