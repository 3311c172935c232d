# shellcheck shell=bash
# Carries signals across the testbed's two shells, so that `kill` reaches the user's command.

# The caller defines signal_target PID, which prints the process to signal.
forward_signal() {
  # shellcheck disable=SC2046 # no word, once the child has gone
  kill -s "$1" $(signal_target "$CHILD" 2>/dev/null) 2>/dev/null || true
}

# Runs "$@" and returns its status.
run_forwarding_signals() {
  local status=0
  # A background command would start without input, and deaf to Ctrl-C.
  env --default-signal=INT,QUIT "$@" <&0 &
  CHILD=$!
  trap 'forward_signal TERM' TERM
  trap 'forward_signal HUP' HUP
  # A terminal sends Ctrl-C to every process itself, and launchers take a second one for "abort".
  trap '[[ -t 0 ]] || forward_signal INT' INT
  until wait "$CHILD" && status=0 || status=$?; ! kill -0 "$CHILD" 2>/dev/null; do :; done
  return "$status"
}
