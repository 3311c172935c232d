# Jumbo, the patterns and a stencil on the testbed, whose rates are known. About 4 minutes.

percent_off <- function(value, truth) 100 * abs(value / truth - 1)

timed_run <- function(name, testbed, command = "smpi-zoo", ...) {
  campaign <- scratch()
  words <- c(command, "run", "-o", campaign, ...)
  figure(name, elapsed_s(succeed(on_testbed(testbed, words, timeout_s = 300))), "s", at_most = 120)
  campaign
}

worst_pattern <- function(campaign, kind, ranks) {
  rows <- read_result(campaign, "validation-patterns.csv")
  chosen <- smpizoo:::PATTERN_KINDS[rows$pattern] == kind & rows$ranks == ranks
  rows <- rows[chosen & rows$size_bytes >= 2e5, ]
  100 * tapply(abs(rows$error), rows$pattern, max)
}

two <- timed_run("run on two nodes at 200 Mbit/s", c("--rate", "200mbit"))
rates <- vapply(c(1e6, 4e6, 1e8), \(size) simulated_rates(two, c("node1", "node2"), size), 1)
error <- max(percent_off(rates, goodput(200)))
figure("simulated bandwidth from 1 to 100 MB, worst error", error, "%", at_most = 2)
jumbo <- read_result(two, "jumbo-summary.csv")
share <- 100 * jumbo$subject_share[jumbo$test == "pairs"]
figure("an elephant's share beside another", share, "%", at_least = 45, at_most = 55)
mice <- jumbo[jumbo$test == "elephant" & jumbo$traffic == "mice", ]
figure("a mouse's round trip, alone", 1e6 * mice$quiet, "us")
figure("a mouse's round trip, beside an elephant", 1e6 * mice$loaded, "us", at_least = 1000)
figure("loads of cats on cats", sum(jumbo$test == "cats" & jumbo$rounds > 0), at_least = 4)
errors <- worst_pattern(two, "point-to-point", 2)
for (name in names(errors)) {
  figure(paste(name, "of two ranks from 200 kB, worst error"), errors[[name]], "%", at_most = 8)
}

arguments <- c("20", "300000", "600")
real <- on_testbed(c("--rate", "200mbit"), c(
  "timeout", 10, "mpiexec.mpich", "-hosts", "node1,node2", "-n", 2, compile("stencil.c"), arguments
))
real <- scan(text = real$stdout, n = 2, quiet = TRUE)
line <- grep("^  smpirun", strsplit(succeed(smpi_zoo("fit", two))$stdout, "\n")[[1]], value = TRUE)
program <- paste(c(compile("stencil.c", "smpicc"), arguments), collapse = " ")
simulated <- succeed(run_program(c("sh", "-c", sub("./your-program", program, line[1]))))
figure("the stencil's share of computing", 100 * real[2], "%")
error <- percent_off(scan(text = simulated$stdout, n = 1, quiet = TRUE), real[1])
figure("the stencil's error", error, "%", at_most = 15)

four <- timed_run("run on four nodes at 200 Mbit/s", c("--nodes", 4, "--rate", "200mbit"))
jumbo <- read_result(four, "jumbo-summary.csv")
figure("switch test, worst pairing's rate", 100 * min(jumbo$ratio[jumbo$test == "switch"]), "%", 90)
for (kind in c("collective", "point-to-point")) {
  errors <- worst_pattern(four, kind, 4)
  for (name in names(errors)) {
    figure(paste(name, "of four ranks from 200 kB, worst error"), errors[[name]], "%",
      at_most = if (kind == "collective") 20 else 8
    )
  }
}

trunk <- testbed_campaign(
  c("--nodes", 4, "--rate", "400mbit", "--trunk", "200mbit"),
  c("--hosts", paste0("node", sample(4), collapse = ","))
)
cases <- list(
  "node1 to node2" = list(1:2, 400), "node1 to node3" = list(c(1, 3), 200),
  "two flows across" = list(c(1, 3, 2, 4), 100)
)
for (name in names(cases)) {
  rates <- simulated_rates(trunk, paste0("node", cases[[name]][[1]]))
  error <- max(percent_off(rates, goodput(cases[[name]][[2]])))
  figure(paste0("with a trunk: ", name, ", error"), error, "%", at_most = 10)
}
