# shellcheck shell=bash
# What every command needs: messages, options and the way into R.

COMMAND=
# The build writes VERSION and BUILT_MPIEXEC there.
# shellcheck source=/dev/null
source "$SMPI_ZOO_LIB/build.sh"
# shellcheck source=calibrate/options.sh
source "$SMPI_ZOO_LIB/options.sh"

say() { printf 'smpi-zoo%s: %s\n' "${COMMAND:+ $COMMAND}" "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

wrong_usage() {
  say "$@"
  echo "See \`smpi-zoo${COMMAND:+ $COMMAND} --help\`." >&2
  exit 2
}

has() { command -v -- "$1" >/dev/null; }

absolute_path() { [[ $1 == /* ]] && printf '%s\n' "$1" || printf '%s\n' "$PWD/${1#./}"; }

# The words as a shell would need them typed.
quoted() {
  local word words=()
  for word in "$@"; do
    [[ $word =~ ^[A-Za-z0-9_./:=,+@%-]+$ ]] || word="'${word//\'/\'\\\'\'}'"
    words+=("$word")
  done
  printf '%s\n' "${words[*]}"
}

# split_words OPTION TEXT: fills the array WORDS. Quotes group words, and nothing is expanded.
# shellcheck disable=SC2034
split_words() {
  xargs true <<<"$2" 2>/dev/null || wrong_usage "$1: a quote is not closed in: $2"
  mapfile -d '' WORDS < <(xargs -r printf '%s\0' <<<"$2")
}

can_analyse() { has Rscript && [[ -d $SMPI_ZOO_LIB/R/smpizoo ]]; }

# R takes the shell's place, and so its signals.
# The arguments travel in the environment, since R would act on -e, -g and --version in them.
analyse() {
  can_analyse || fail "$1 needs R and the smpizoo package, which this build lacks." \
    "Install R and run make again, or copy the campaign to a machine that has them"
  local words=() word
  for word in "$@"; do words+=("SMPI_ZOO_ARGUMENT_${#words[@]}=$word"); done
  # Nor may it read the start-up files of the current folder, which may be someone else's campaign.
  exec env "${words[@]}" R_ENVIRON_USER="${R_ENVIRON_USER:-${HOME-}/.Renviron}" \
    SMPI_ZOO_ARGUMENTS=$# R_LIBS="$SMPI_ZOO_LIB/R${R_LIBS:+:$R_LIBS}" \
    Rscript --no-init-file "$SMPI_ZOO_LIB/main.R"
}
