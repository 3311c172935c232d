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

zoo_objections <- function(errors) {
  missed <- errors[errors$verdict != "good", ]
  missed <- missed[order(-missed$error), ]
  pingpong <- errors[errors$operation == "pingpong", ]
  c(
    finding_per_row(
      "range_missed", gravity_of(missed$verdict),
      missed[c("operation", "from_bytes", "to_bytes", "error", "bias")]
    ),
    if (mean(pingpong$scatter) > LARGEST_GOOD_SCATTER) finding("scattered", "doubt")
  )
}

gravity_of <- function(verdicts) names(GRAVITIES)[match(verdicts, GRAVITIES)]

# The gravest finding decides. The model repeats those of its own campaign.
judge_validation <- function(objections, campaign, model) {
  measured <- campaign_findings(campaign)
  fitted <- model$findings[!finding_codes(model$findings) %in% finding_codes(measured)]
  findings <- as.list(c(objections, measured, fitted))
  list(verdict = worst_verdict(c("good", allowed_verdicts(findings))), findings = findings)
}
