# shellcheck shell=bash

# Only the report needs R. The words of the command to spy on are its own, whatever they are.
wants_report='' wants_help=''
for word in "$@"; do
  [[ $1 == -* && $word != -- ]] || break
  case $word in
  --report | --report=*) wants_report=yes ;;
  -h | --help) wants_help=yes ;;
  esac
done
[[ -n $wants_report ]] || exec "$SMPI_ZOO_LIB/spy/watcher" "$@"
[[ -z $wants_help ]] || set -- --help
analyse spy "$@"
