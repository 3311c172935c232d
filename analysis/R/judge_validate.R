# A validation: every trial, replayed on one platform.

# The field of a validation that holds each trial's table.
TRIAL_FIELDS <- c(
  zoo = "errors", flows = "flows", inside = "inside", speed = "speed", calls = "calls",
  patterns = "patterns"
)

judge_trials <- function(trials, platform, hosts, model) {
  delayedAssign("own_plain", model_platform(model))
  tryCatch(
    lapply(trials, function(trial) {
      judge_trial(trial, platform, hosts, own_plain, simgrid_host_names(model$hosts))
    }),
    smpizoo_error = function(failure) {
      refuse("%s\n`smpi-zoo check` finds such faults in a platform.", conditionMessage(failure))
    }
  )
}

# SMPI's default model stands beside the curves and the patterns.
with_defaults <- function(judged, trials, platform, hosts) {
  for (name in intersect(c("zoo", "patterns"), names(trials))) {
    default_s <- trials[[name]]$replay(without_configuration(platform), hosts)
    judged[[name]]$rows$default_s <- default_s
    if (name == "patterns") {
      judged$patterns$table$default_s <- default_s[!is.na(judged$patterns$rows$simulated_s)]
    }
    judged[[name]]$table$default_error <- errors_beside(trials[[name]], judged[[name]], default_s)
  }
  judged
}

validate_platform <- function(campaign, model, platform, hostfile = NULL) {
  force(model)
  file <- file_platform(platform)
  hosts <- replay_hosts(model, file, platform, hostfile)
  trials <- campaign_trials(campaign, model)
  judged <- with_defaults(judge_trials(trials, file, hosts, model), trials, file, hosts)
  tables <- Filter(NROW, lapply(judged, `[[`, "table"))
  objections <- c(table_objections(tables), mean_objections(tables), host_objections(hosts))
  structure(class = "smpizoo_validation", c(
    judge_validation(objections, campaign, model),
    stats::setNames(tables, TRIAL_FIELDS[names(tables)]),
    list(
      scope = verdict_scope(tables, model), is_summary = is_summary(campaign),
      replayed = judged$zoo$rows, model = model
    ),
    validate_noisy(campaign, model, platform, hosts, trials, tables)
  ))
}
