# A validation: every trial, replayed on a file alone or on the platform that `simulate` runs.

# The replayers of the `file`, of SMPI's `default` model on its links, and of our own platform:
# `full`, `plain`, and `without` one mechanism.
platform_replayers <- function(trials, file, hosts, own, own_hosts) {
  on_own <- function(platform) new_replayer(trials, platform, own_hosts)
  list(
    file = new_replayer(trials, file, hosts, function(failure) {
      refuse("%s\n`smpi-zoo check` finds such faults in a platform.", conditionMessage(failure))
    }),
    default = new_replayer(trials, without_configuration(file), hosts),
    full = on_own(own), plain = on_own(without_mechanisms(own)),
    without = lapply(stats::setNames(nm = names(own$mechanisms)), function(mechanism) {
      own$mechanisms[[mechanism]] <- NULL
      on_own(own)
    })
  )
}

# A campaign's platform.xml is used too, so one that was spoiled is a fault.
file_faults <- function(trials, replayers) {
  findings <- table_objections(tables_of(judge_against_export(trials, replayers)))
  lapply(findings[allowed_verdicts(findings) == "bad"], c, is_in_file = TRUE)
}

# `path` is a platform's file. It is judged alone, unless it `is_campaigns` own.
validate_platform <- function(campaign, model, path, hostfile = NULL, is_campaigns = FALSE) {
  force(model)
  file <- file_platform(path)
  # The file may be someone else's, and a replay needs no option that touches other files.
  file$config <- file$config[!grepl(OUTSIDE_OPTIONS, names(file$config), perl = TRUE)]
  hosts <- replay_hosts(model, file, path, hostfile)
  own <- typical_platform(model, time_simulator(model$node))
  own_hosts <- replay_hosts(model, own, path, NULL)
  trials <- campaign_trials(campaign, model, is_campaigns)
  replayers <- platform_replayers(trials, file, hosts, own, own_hosts)
  compared <- intersect(c("zoo", "patterns"), names(trials))
  # Before the copies, each of which would otherwise build what is missing.
  lapply(c("benchmark", if (is_campaigns) "runtime"), simulated_part)
  replay_ahead(replayers, list(
    full = if (is_campaigns) names(trials), file = names(plain_trials(trials)), default = compared
  ))
  judged <- if (is_campaigns) {
    judged <- judge_runtime(trials, replayers$full)
    with_errors_of(judged, plain_trials(trials), replayers$file, "plain")
  } else {
    judge_file(trials, replayers)
  }
  tables <- tables_of(with_errors_of(judged, trials[compared], replayers$default, "default"))
  objections <- c(
    table_objections(tables), mean_objections(tables),
    if (is_campaigns) file_faults(plain_trials(trials), replayers) else host_objections(hosts)
  )
  structure(class = "smpizoo_validation", c(
    judge_validation(objections, campaign, model),
    stats::setNames(tables, sub("^zoo$", "errors", names(tables))),
    list(
      scope = verdict_scope(tables, model), is_summary = is_summary(campaign),
      has_runtime = is_campaigns, replayed = judged$zoo$rows, model = model
    ),
    validate_noisy(campaign, model, path, hosts, trials, tables)
  ))
}
