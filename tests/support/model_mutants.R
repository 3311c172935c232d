# Models with one part wrong, and the verdict on them.

# Some trials on the platform that `simulate` runs: the `verdict`, the `reasons` for a bad one, and
# each trial's `simulated` times.
runtime_verdict <- function(campaign, model, names) {
  made <- lapply(smpizoo:::trials()[names], \(entry) entry$make(campaign, model))
  made <- Filter(length, made)
  replayer <- smpizoo:::new_replayer(made, smpizoo:::typical_platform(model), model$hosts)
  tables <- smpizoo:::tables_of(smpizoo:::judge_runtime(made, replayer))
  findings <- smpizoo:::table_objections(tables)
  verdicts <- smpizoo:::allowed_verdicts(findings)
  list(
    verdict = smpizoo:::worst_verdict(c("good", verdicts)),
    reasons = smpizoo:::say_findings(findings[verdicts == "bad"]),
    simulated = Map(replayer, names(made))
  )
}

# Every time, rate or size under `path` by a factor; a flag is turned over, and an algorithm stays.
mutate_model <- function(model, path, factor) {
  scale <- function(part) {
    if (is.data.frame(part)) {
      scaled <- intersect(c("intercept_s", "slope_s_per_byte", "factor"), names(part))
      replace(part, scaled, part[scaled] * factor)
    } else if (is.list(part)) {
      lapply(part, scale)
    } else if (is.logical(part)) {
      !part
    } else {
      part * factor
    }
  }
  stopifnot(length(model[[path]]) > 0)
  model[[path]] <- scale(model[[path]])
  model
}
