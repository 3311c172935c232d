# Every experiment that set a parameter has a trial, and so have the patterns. A trial is a list:
#   rows     what was measured, each with the `target_s` that a platform should give
#   replay   of a platform and its hosts: each row's simulated time, or NA
#   account  optional, of the rows and the times of our own plain platform: see judge_accounts.R
#   grade    of the replayed rows: the table of errors and verdicts
# The parameters come first, since their misses say which part of a platform is wrong.
campaign_trials <- function(campaign, model) {
  trials <- list(
    zoo = zoo_trial, flows = flows_trial, inside = inside_trial, speed = speed_trial,
    calls = calls_trial, patterns = patterns_trial
  )
  Filter(length, lapply(trials, function(trial) trial(campaign, model)))
}

# `own_plain` is our own plain platform for the model, on `own_hosts`. It is built, and replayed,
# only if an account asks for its times.
judge_trial <- function(trial, platform, hosts, own_plain, own_hosts) {
  rows <- unaccounted(trial$rows, trial$replay(platform, hosts))
  if (!is.null(trial$account)) rows <- trial$account(rows, trial$replay(own_plain, own_hosts))
  is_replayed <- !is.na(rows$simulated_s)
  list(rows = rows, table = if (any(is_replayed)) trial$grade(rows[is_replayed, ]))
}

# The errors that another platform makes in the rows of a judged trial.
errors_beside <- function(trial, judged, simulated_s) {
  is_replayed <- !is.na(judged$rows$simulated_s)
  trial$grade(unaccounted(trial$rows, simulated_s)[is_replayed, ])$error
}
