# What `simulate --explain` costs at a real size.

campaign <- copy_of(file.path(ROOT, "results", "example"))
# A step has four requests, each of which starts and ends.
log <- scratch("log")
layout <- c("--nodes", 64, "--ranks-per-node", 16)
succeed(run_program(timeout_s = 900, c(
  "smpi-zoo", "simulate", campaign, layout, "--cfg=smpi/simulate-computation:no",
  "--record", log, "--", CAUSES_PROGRAM, "jitter", ceiling(1e7 / 1024 / 8), 1e-3, 100
)))
stopifnot(sum(utils::read.csv(file.path(log, "ranks.csv"))$events) >= 1e7)
folder <- scratch()
measured <- scratch("time")
succeed(run_program(timeout_s = 900, c(
  "/usr/bin/time", "-f", "%e %M", "-o", measured, "smpi-zoo", "simulate", campaign,
  "--trace", log, "--against", log, "--explain", "-o", folder
)))
cost <- scan(measured, quiet = TRUE)
figure("ten million events on 1024 ranks: time to explain", cost[1], "s", at_most = 60)
figure("ten million events: memory of the largest process", cost[2] * 1024e-6, "MB", at_most = 1000)
page <- file.path(folder, "explanation.html")
figure("ten million events: the page of two timelines", file.size(page) / 1e6, "MB", at_most = 10)
