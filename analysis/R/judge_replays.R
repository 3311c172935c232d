# Replaying the trials on a platform, and grading them.

# A function from a trial's name to its simulated times. It runs SimGrid once for each, unless it
# is given the `times`. A replay that fails goes to `on_failure`.
new_replayer <- function(trials, platform, hosts, on_failure = stop) {
  replayed <- list()
  function(name, times = NULL) {
    replayed[[name]] <<- times %||% replayed[[name]] %||%
      tryCatch(trials[[name]]$replay(platform, hosts), smpizoo_error = on_failure)
    replayed[[name]]
  }
}

# Runs side by side the replays that are sure to be needed: for each replayer, some trials' names.
replay_ahead <- function(replayers, wanted) {
  replayers <- rep(replayers[names(wanted)], lengths(wanted))
  names <- unlist(wanted)
  times <- side_by_side(Map(\(replayer, name) function() replayer(name), replayers, names))
  Map(\(replayer, name, known) replayer(name, known), replayers, names, times)
}

# The `rows` that the platform could replay, and their `table`.
graded <- function(trial, rows) {
  is_replayed <- !is.na(rows$simulated_s)
  rows <- rows[is_replayed, ]
  list(rows = rows, is_replayed = is_replayed, table = if (nrow(rows)) trial$grade(rows))
}

# `account(rows, name)` is costly, so it is asked only of a trial that would be bad without it.
graded_with <- function(account, trial, rows, name) {
  judged <- graded(trial, rows)
  if ("bad" %in% judged$table$verdict) graded(trial, account(rows, name)) else judged
}

# A plain file, alone.
judge_file <- function(trials, replayers) {
  Map(function(trial, name) {
    rows <- unaccounted(trial$rows, replayers$file(name))
    if (!is.null(trial$account)) rows <- trial$account(rows, replayers$plain(name))
    graded_with(\(rows, name) account_for_runtime(rows, replayers, name), trial, rows, name)
  }, trials, names(trials))
}

# A plain file, less the misses that a fresh export has too.
judge_against_export <- function(trials, replayers) {
  Map(function(trial, name) {
    graded_with(function(rows, name) {
      if (!is.null(trial$account)) rows <- trial$account(rows, replayers$plain(name))
      account_for(rows, "export", replayers$plain(name), rows$target_s)
    }, trial, unaccounted(trial$rows, replayers$file(name)), name)
  }, trials, names(trials))
}

# What `simulate` runs has every mechanism, and so no excuse.
judge_runtime <- function(trials, replayer) {
  Map(\(trial, name) graded(trial, unaccounted(trial$rows, replayer(name))), trials, names(trials))
}

# That platform as the trials need it. They compare typical times, which hold no stalls.
typical_platform <- function(model, simulator = NULL) {
  campaign_platform(replace(model, "stalls", list(NULL)), simulator = simulator)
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
