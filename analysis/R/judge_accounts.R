# What mechanisms account for, of a plain file's misses. A mechanism is never taken on trust: it
# excuses a row only as far as it is shown to move that row, and only in that direction.

# A mechanism that explains less of a miss is not its cause.
LEAST_ACCOUNTED <- 1 / 4

# `rows` have the `target_s` that a platform should give.
unaccounted <- function(rows, simulated_s) {
  data.frame(rows, simulated_s, explained_s = simulated_s, cause = "")
}

# The mechanism `cause` takes each row from `without_s` to `with_s`. Two accounts may be of the same
# effect, so the better one stands and they never add up.
account_for <- function(rows, cause, without_s, with_s) {
  effect <- log(without_s / with_s)
  miss <- log(rows$simulated_s / rows$target_s)
  absorbed <- pmin(pmax(miss, pmin(effect, 0)), pmax(effect, 0))
  to_beat <- pmax(abs(log(rows$simulated_s / rows$explained_s)), LEAST_ACCOUNTED * abs(miss))
  is_better <- (abs(absorbed) > to_beat) %in% TRUE
  rows$explained_s[is_better] <- (rows$simulated_s / exp(absorbed))[is_better]
  rows$cause[is_better] <- rep_len(cause, nrow(rows))[is_better]
  rows
}

# What the runtime changes on our own platform. A row's cause is the mechanism that it misses most
# when that one is switched off, which is only tried if the runtime excuses something.
account_for_runtime <- function(rows, replayers, name) {
  full_s <- replayers$full(name)
  accounted <- account_for(rows, "runtime", replayers$plain(name), full_s)
  is_excused <- accounted$cause == "runtime"
  if (any(is_excused)) {
    towards_miss <- sign(rows$simulated_s - full_s)
    others <- replayers$without[names(replayers$without) != "curves"]
    changes <- lapply(others, \(replayer) log(replayer(name) / full_s) * towards_miss)
    # All the others build on the curves, which are thus named only where none of those matters.
    changes$curves <- rep(log(SLOWDOWNS[["slight"]]), length(full_s))
    blamed <- names(changes)[max.col(do.call(cbind, changes), "first")]
    accounted$cause[is_excused] <- blamed[is_excused]
  }
  accounted
}
