# shellcheck shell=bash disable=SC2034
# The one parser of options. A command's help is its table: each line "  -o, --output DIR  text"
# declares an option, under the last of its names, and with a value if one is named.

# The functions that declare fill these locals of parse_options: getopt's two lists, and by each
# spelling the option's name and getopt's mark for its value.
declare_option() {
  local spelling=$1
  [[ ! -v names[$spelling] ]] || return 0
  names[$spelling]=$2 marks[$spelling]=$3
  if [[ $spelling == --* ]]; then long+=,${spelling#--}$3; else short+=${spelling#-}$3; fi
}

# Whether those in MAY_LACK_VALUE have one, only the way that they were typed can tell.
declare_from_help() {
  local line spelling pattern='^  ((-[A-Za-z-]+, )*(-[A-Za-z-]+))( [^ ])?'
  while IFS= read -r line; do
    [[ $line =~ $pattern && " ${MAY_LACK_VALUE-} " != *" ${BASH_REMATCH[3]} "* ]] || continue
    for spelling in ${BASH_REMATCH[1]//,/}; do
      declare_option "$spelling" "${BASH_REMATCH[3]}" "${BASH_REMATCH[4]:+:}"
    done
  done <<<"$1"
}

# Slurm's options differ from site to site. A command that hands options on takes no other words,
# so a word without a dash is the value of the option before it.
declare_as_typed() {
  local LC_ALL=C
  while (($#)); do
    if [[ $1 =~ ^(--[A-Za-z][A-Za-z0-9_-]*)(=.*)?$ || $1 =~ ^(-[A-Za-z])(.*)$ ]]; then
      local name=${BASH_REMATCH[1]} attached=${BASH_REMATCH[2]} mark=::
      [[ $attached != = && ($attached || ${2--} == -*) ]] || mark=:
      declare_option "$name" "$name" "$mark"
    fi
    shift
  done
}

# parse_options [--open] HELP HANDLER WORD...: calls HANDLER NAME [VALUE] for each option in order,
# and leaves the words after them in ARGUMENTS. With --open, HANDLER also gets options that HELP lacks.
parse_options() {
  local -A names=() marks=()
  local short=+ long='' is_open=false parsed
  [[ $1 != --open ]] || { is_open=true && shift; }
  local help=$1 handler=$2
  shift 2
  declare_from_help "$help"
  ! $is_open || declare_as_typed "$@"
  parsed=$(env -u GETOPT_COMPATIBLE LC_ALL=C getopt -o "$short" -l "${long#,}" -- "$@" 2>&1) ||
    wrong_usage "$(in_our_words "$parsed")"
  eval "set -- $parsed"
  while [[ $1 != -- ]]; do
    if [[ ${marks[$1]} == : || (${marks[$1]} == :: && -n $2) ]]; then
      "$handler" "${names[$1]}" "$2"
    elif [[ ${names[$1]} == --help ]]; then
      printf '%s\n' "$help" && exit
    else
      "$handler" "${names[$1]}"
    fi
    shift $((${#marks[$1]} ? 2 : 1))
  done
  ARGUMENTS=("${@:2}")
}

# getopt's first complaint, as the other commands would word it.
in_our_words() {
  sed -E "s/^getopt: //; s/^unrecognized/unknown/; s/^invalid option -- '/unknown option '-/
    s/^option (requires an argument -- )'/option '-/; s/^option '([^']*)'( requires.*)?$/\1 needs a value/; q" <<<"$1"
}

refuse_arguments() { ((${#ARGUMENTS[@]} == 0)) || wrong_usage "unexpected argument '${ARGUMENTS[0]}'${1:+; $1}"; }
