# A default `smpi-zoo run` on each path: how long it takes, and how well its platform does on the
# patterns, which it never fitted.

TESTBEDS <- list(
  "shared memory" = NULL, "unshaped TCP" = character(), "200 Mbit/s" = c("--rate", "200mbit")
)

for (path in names(TESTBEDS)) {
  folder <- scratch()
  words <- c("run", "-o", folder)
  if (!is.null(TESTBEDS[[path]])) words <- c("testbed", TESTBEDS[[path]], "--", "smpi-zoo", words)
  start <- Sys.time()
  whole_s <- elapsed_s(result <- smpi_zoo(words))
  after_s <- function(file) as.numeric(file.mtime(file.path(folder, file)) - start, units = "secs")
  named <- function(what) paste0(path, ": ", what)
  cat("   ", named(regmatches(result$stdout, regexpr("Verdict: \\w+", result$stdout))), "\n")
  figure(named("measuring, with its rounds"), after_s("zoo.meta"), "s")
  figure(named("time to the verdict"), after_s("validation.png"), "s")
  figure(named("the whole run"), whole_s, "s", at_most = if (path == "shared memory") 45 else Inf)
  means <- smpizoo:::pattern_means(smpizoo::read_validation(folder)$patterns)
  Map(figure, named(sprintf("mean error of the %s patterns", means$kind)), 100 * means$error, "%")
}
