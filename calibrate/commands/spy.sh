# shellcheck shell=bash

# The words after -- are the command's own.
if [[ ${1-} == -* ]]; then
  for word in "$@"; do
    [[ $word != -- ]] || break
    [[ $word != --report && $word != --report=* ]] || { analyse spy "$@" && exit; } || exit
  done
fi
exec "$SMPI_ZOO_LIB/spy/watcher" "$@"
