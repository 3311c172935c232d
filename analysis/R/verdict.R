# docs/validation.md explains these limits. They apply to each row's error, less what SMPI cannot
# express and twice the scatter.
VERDICT_LIMITS <- list(
  pingpong = c(good = 0.05, usable = 0.15),
  other = c(good = 0.15, usable = 0.50)
)

# Beyond this scatter the samples are too few or too noisy to show that a platform is good.
LARGEST_GOOD_SCATTER <- 0.10

VERDICTS <- c("good", "usable", "bad")

worst_verdict <- function(verdicts) VERDICTS[max(match(verdicts, VERDICTS))]

grade <- function(excess, limits) VERDICTS[1 + findInterval(excess, limits, left.open = TRUE)]

grade_zoo <- function(errors) {
  excess <- (1 + errors$error) / (1 + errors$beyond_smpi) - 1 - 2 * errors$scatter
  is_pingpong <- errors$operation == "pingpong"
  ifelse(is_pingpong, grade(excess, VERDICT_LIMITS$pingpong), grade(excess, VERDICT_LIMITS$other))
}

format_range <- function(rows) {
  paste(format_bytes(rows$from_bytes), "to", format_bytes(rows$to_bytes))
}

# A data frame of verdicts with their reasons; the worst one counts.
zoo_objections <- function(errors) {
  missed <- errors[errors$verdict != "good", ]
  missed <- missed[order(-missed$error), ]
  pingpong <- errors[errors$operation == "pingpong", ]
  vague <- mean(pingpong$scatter) > LARGEST_GOOD_SCATTER
  data.frame(
    verdict = c(missed$verdict, if (vague) "usable"),
    reason = c(
      sprintf(
        "%s from %s is off by %s (%s)", missed$operation, format_range(missed),
        format_percent(missed$error), ifelse(missed$bias > 0, "too slow", "too fast")
      ),
      if (vague) "the samples are too few or too noisy to prove more: raise --budget"
    )
  )
}

judge_validation <- function(objections, caveats) {
  objections <- rbind(objections, data.frame(verdict = rep("usable", length(caveats)), reason = caveats))
  verdict <- worst_verdict(c("good", objections$verdict))
  list(verdict = verdict, reasons = objections$reason[objections$verdict == verdict])
}
