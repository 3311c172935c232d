# What a live run finds depends on noise, so the answer must fit whatever it finds.

# Every subject is proven, off and unproven somewhere.
crowded_validation <- function(reasons) {
  scope <- expand.grid(
    subject = names(SUBJECTS), status = c("proven", "off", UNPROVEN), stringsAsFactors = FALSE
  )
  scope$from_bytes <- 1000 * seq_len(nrow(scope))
  scope$to_bytes <- 2 * scope$from_bytes
  scope$error <- ifelse(scope$subject == "queues", 8, 0.5)
  findings <- lapply(reasons, \(text) list(code = "x", gravity = "doubt", text = text))
  model <- list(hosts = c("a", "b"), range_bytes = c(1, 1e6))
  list(scope = scope, model = model, findings = findings, verdict = "usable")
}

test_that("a verdict keeps to its lines, and ends them, whatever was found", {
  set.seed(1)
  for (most_lines in c(6:12, 20, 30)) {
    words <- sample(120, sample(0:12, 1))
    lines <- format_verdict(crowded_validation(strrep("word ", words)), most_lines)
    expect_lte(length(lines), most_lines)
    expect_identical(lines[length(lines)], "Verdict: usable")
  }
})

test_that("a short verdict names the worst miss, and says how much it left out", {
  validation <- crowded_validation(paste("reason", 1:9))
  lines <- format_verdict(validation, 9)
  expect_match(lines, "^Off, at worst: queueing .*\\(9.?0?x too slow\\).* more[.]$", all = FALSE)
  expect_match(lines, "(3 of 9 reasons; --verbose has all)", fixed = TRUE, all = FALSE)
  expect_no_match(format_verdict(validation, Inf), "and \\d+ more|--verbose")
})
