# shellcheck shell=bash disable=SC2034
# The benchmark's events, which bench/core/event.h describes.

declare -A EVENT=()

# read_event LINE: fills EVENT with its `name` and its fields. Fails on any other line. A launcher
# may have put a label before it.
read_event() {
  local field fields
  [[ $1 == *'@smpi-zoo '* ]] || return
  read -ra fields <<<"${1#*'@smpi-zoo '}"
  EVENT=([name]=${fields[0]-})
  for field in "${fields[@]:1}"; do
    [[ ! ${field%$'\r'} =~ ^([a-z_]+)=(.*)$ ]] || EVENT[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
  done
}

# find_event NAME TEXT: the same for the first such event of a text.
find_event() {
  local line
  while IFS= read -r line; do
    ! read_event "$line" || [[ ${EVENT[name]} != "$1" ]] || return 0
  done < <(grep -aF "@smpi-zoo $1" <<<"$2")
  return 1
}
