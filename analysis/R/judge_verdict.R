# docs/validation.md explains these limits. They apply to each row's error, less what SMPI cannot
# express and the allowance for chance.
VERDICT_LIMITS <- list(
  pingpong = c(good = 0.05, usable = 0.15),
  other = c(good = 0.15, usable = 0.50)
)

# Beyond this scatter the samples are too few or too noisy to show that a platform is good.
LARGEST_GOOD_SCATTER <- 0.10

VERDICTS <- c("good", "usable", "bad")

worst_verdict <- function(verdicts) VERDICTS[max(match(verdicts, VERDICTS))]

grade <- function(excess, limits) VERDICTS[1 + findInterval(excess, limits, left.open = TRUE)]

grade_zoo <- function(errors, are_means = FALSE) {
  # Chance and a real miss add up in quadrature, on the log scale.
  miss <- log1p(errors$error) - log1p(errors$beyond_smpi)
  excess <- expm1(sqrt(pmax(pmax(miss, 0)^2 - errors$allowance^2, 0)))
  is_pingpong <- errors$operation == "pingpong"
  verdicts <- ifelse(
    is_pingpong, grade(excess, VERDICT_LIMITS$pingpong), grade(excess, VERDICT_LIMITS$other)
  )
  # A stall or two can make up all of a thinned decade, but not of a table's means.
  is_thin <- errors$observations < FEWEST_PER_CELL & !are_means
  replace(verdicts, verdicts == "bad" & is_thin, "usable")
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

objection <- function(verdict, reasons) {
  data.frame(verdict = rep(verdict, length(reasons)), reason = as.character(reasons))
}

judge_validation <- function(objections, caveats) {
  objections <- rbind(objections, objection("usable", caveats))
  verdict <- worst_verdict(c("good", objections$verdict))
  list(verdict = verdict, reasons = objections$reason[objections$verdict == verdict])
}
