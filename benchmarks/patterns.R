# The point-to-point patterns where the processors set the pace: five campaigns of each path.

mean_error <- function(testbed) {
  campaign <- scratch()
  words <- c("smpi-zoo", "measure", "-o", campaign, "--only", "zoo,jumbo", "--budget", 15)
  succeed(if (testbed) on_testbed(character(), words) else run_program(words))
  succeed(smpi_zoo("fit", campaign))
  smpi_zoo("validate", campaign)
  rows <- read_result(campaign, "validation-patterns.csv")
  rows <- rows[smpizoo:::PATTERN_KINDS[rows$pattern] == "point-to-point", ]
  100 * colMeans(abs(rows[c("error", "default_error")]))
}

for (path in c("shared memory", "unshaped TCP")) {
  errors <- apply(replicate(5, mean_error(path == "unshaped TCP")), 1, stats::median)
  figure(paste0(path, ": mean error, median of five"), errors[1], "%", at_most = 10)
  figure(paste0(path, ": the same with SMPI's default model"), errors[2], "%")
}
