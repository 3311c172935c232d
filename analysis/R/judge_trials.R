# Every experiment that set a parameter has a trial, and so have the patterns. The parameters come
# first, since their misses say which part of a platform is wrong. An entry has:
#   make           function(campaign, model): NULL without samples, else a list of
#                    rows     what was measured, each with the `target_s` of a platform
#                    replay   function(platform, hosts): each row's simulated time, or NA
#                    account  optional, of the rows and our plain platform's times: judge_accounts.R
#                    grade    of the replayed rows: the table of errors and verdicts
#                  timed_trial() and sampled_trial() make such lists.
#   code, keys     the finding for a row that missed, and the columns that say which row it is
#   subject        optional, function(table): what each row proves; else the trial's name
#   needs_runtime  TRUE if a plain file has no such parameter, and is not tried
# The table is the validation's field of the trial's name. trial_words() puts its rows into words.
trials <- function() {
  range <- c("operation", "from_bytes", "to_bytes", "bias", "wild_bytes", "wild_error")
  list(
    flows = list(make = flows_trial, code = "flow_missed", subject = flow_subjects, keys = c(
      "test", "traffic", "flows", "from", "to", "rival_from", "rival_to", "crosses_trunk"
    )),
    zoo = list(make = zoo_trial, code = "range_missed", keys = range, subject = function(table) {
      ifelse(table$operation == "pingpong", "pingpong", "overheads")
    }),
    inside = list(make = inside_trial, code = "inside_missed", keys = range),
    speed = list(make = speed_trial, code = "speed_missed", keys = "name"),
    memory = list(
      make = memory_trial, code = "memory_missed", keys = "cores", needs_runtime = TRUE
    ),
    calls = list(make = calls_trial, code = "call_missed", keys = "name"),
    stalls = list(
      make = stalls_trial, code = "stalls_missed", keys = "size_bytes", needs_runtime = TRUE
    ),
    costs = list(
      make = costs_trial, code = "cost_missed", keys = c("path", "test", "from_bytes", "to_bytes"),
      needs_runtime = TRUE
    ),
    transfers = list(
      make = transfers_trial, code = "transfer_missed", keys = c(TRANSFER_KEYS, range[2:3]),
      subject = \(table) unname(TRANSFER_SUBJECTS[table$test]), needs_runtime = TRUE
    ),
    fullnode = list(
      make = fullnode_trial, code = "fullnode_missed", keys = c(FULLNODE_KEYS, range[2:3]),
      subject = \(table) ifelse(table$operation %in% COLLECTIVES, "algorithms", "fullnode"),
      needs_runtime = TRUE
    ),
    patterns = list(
      make = patterns_trial, code = "pattern_missed", keys = PATTERN_KEYS,
      subject = \(table) unname(PATTERN_KINDS[table$pattern])
    )
  )
}

campaign_trials <- function(campaign, model, has_runtime) {
  entries <- Filter(\(entry) has_runtime || is.null(entry$needs_runtime), trials())
  Filter(length, lapply(entries, \(entry) entry$make(campaign, model)))
}

plain_trials <- function(made) {
  made[vapply(trials()[names(made)], \(entry) is.null(entry$needs_runtime), TRUE)]
}
