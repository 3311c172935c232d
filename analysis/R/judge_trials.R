# Every experiment that set a parameter has a trial, and so have the patterns. A trial is a list:
#   rows     what was measured, each with the `target_s` that a platform should give
#   replay   of a platform and its hosts: each row's simulated time, or NA
#   account  optional, of the rows and the times of our own plain platform: see judge_accounts.R
#   grade    of the replayed rows: the table of errors and verdicts
# The parameters come first, since their misses say which part of a platform is wrong.
campaign_trials <- function(campaign, model) {
  trials <- list(
    flows = flows_trial, zoo = zoo_trial, inside = inside_trial, speed = speed_trial,
    calls = calls_trial, patterns = patterns_trial
  )
  Filter(length, lapply(trials, function(trial) trial(campaign, model)))
}

# A function from a trial's name to its simulated times. It runs SimGrid once for each.
new_replayer <- function(trials, platform, hosts) {
  replayed <- list()
  function(name) {
    replayed[[name]] <<- replayed[[name]] %||% trials[[name]]$replay(platform, hosts)
    replayed[[name]]
  }
}

# The `rows` that the platform could replay, and their `table`.
graded <- function(trial, rows) {
  is_replayed <- !is.na(rows$simulated_s)
  rows <- rows[is_replayed, ]
  list(rows = rows, is_replayed = is_replayed, table = if (nrow(rows)) trial$grade(rows))
}

# A plain file. The runtime is replayed only for a trial that would be bad without its account.
judge_file <- function(trials, replayers) {
  Map(function(trial, name) {
    simulated_s <- tryCatch(replayers$file(name), smpizoo_error = function(failure) {
      refuse("%s\n`smpi-zoo check` finds such faults in a platform.", conditionMessage(failure))
    })
    rows <- unaccounted(trial$rows, simulated_s)
    if (!is.null(trial$account)) rows <- trial$account(rows, replayers$plain(name))
    judged <- graded(trial, rows)
    if (name == "speed" || !"bad" %in% judged$table$verdict) {
      return(judged)
    }
    graded(trial, account_for_runtime(rows, replayers, name))
  }, trials, names(trials))
}

# What `simulate` runs has every mechanism, and so no excuse.
judge_runtime <- function(trials, replayers) {
  judged <- Map(function(trial, name) {
    graded(trial, unaccounted(trial$rows, replayers$full(name)))
  }, trials, names(trials))
  with_errors_of(judged, trials, replayers$file, "plain")
}

# Puts another platform's errors beside the judged one's, in the column LABEL_error; for rows of one
# time, also LABEL_s.
with_errors_of <- function(judged, trials, replayer, label) {
  for (name in intersect(names(trials), names(tables_of(judged)))) {
    rows <- unaccounted(trials[[name]]$rows, replayer(name))[judged[[name]]$is_replayed, ]
    other <- trials[[name]]$grade(rows)
    judged[[name]]$rows[[paste0(label, "_s")]] <- rows$simulated_s
    judged[[name]]$table[[paste0(label, "_s")]] <- other[["simulated_s"]]
    judged[[name]]$table[[paste0(label, "_error")]] <- other$error
  }
  judged
}

tables_of <- function(judged) Filter(NROW, lapply(judged, `[[`, "table"))
