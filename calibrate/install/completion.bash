# shellcheck shell=bash
# Bash completion for smpi-zoo. It reads the commands' --help, so that it knows every option.

# Takes the command, the word being typed and the word before it.
_smpi_zoo() {
  local program=${1/#\~\//$HOME/} words='' word
  COMPREPLY=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word != -- ]] || return 0
  done
  if ((COMP_CWORD == 1)); then
    words="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p') --help --version"
  elif [[ $2 == -* ]]; then
    words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^( {2}|\t)(-([^ ]| [^ ])*).*/\2/p' |
      grep -oE -- '--[a-z][a-z-]*')
  elif [[ $3 == --launcher ]]; then
    words='srun mpiexec'
  elif [[ $3 == --pairs ]]; then
    words='all ring'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _smpi_zoo smpi-zoo
