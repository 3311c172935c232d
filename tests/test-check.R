# Each thing that `check` says of SimGrid is confirmed by running SimGrid on the same file.

SIZES <- c(1, 1024, 65536, 2^20)

# 10 us and 1 GB/s, with nothing added. An option that is NA is left unset.
bare_platform <- function(config = character(), from = NULL, to = NULL) {
  bare <- c(
    "smpi/os" = "0:0:0", "smpi/or" = "0:0:0", "smpi/lat-factor" = "0:1", "smpi/bw-factor" = "0:1",
    "smpi/wtime" = "0"
  )
  folder <- planted_platform(replace(bare, names(config), config), 1e-5, 1e9)
  path <- file.path(folder, "platform.xml")
  lines <- readLines(path)
  unset <- sprintf('<prop id="%s" value="NA"/>', names(config)[is.na(config)])
  lines <- lines[!lines %in% unset]
  writeLines(if (is.null(from)) lines else sub(from, to, lines), path)
  folder
}

bare_time_s <- function(latency_s = 1e-5, bytes_per_s = 1e9) latency_s + (SIZES + 16) / bytes_per_s

# `time_s` is what SimGrid gives, or NULL if it aborts.
expect_confirmed <- function(folder, says, time_s, severity = "fault") {
  check <- smpizoo::check_configuration(folder)
  found <- check$findings[check$findings$severity == severity, ]
  expect_match(paste(found$problem, found$effect, found$fix, sep = " | "), says, all = FALSE)
  simulated_s <- simulated_pingpong(folder, SIZES)
  if (is.null(time_s)) {
    expect_null(simulated_s, label = says)
    expect_null(check$runs[[1]]$times, label = says)
  } else {
    expect_equal(simulated_s / time_s, rep(1, 4), tolerance = 0.002, label = says)
    found_s <- check$runs[[1]]$times$time_s[1:4]
    expect_equal(found_s / time_s, rep(1, 4), tolerance = 0.002, label = says)
  }
}

expect_option <- function(name, value, says, time_s = NULL, ...) {
  expect_confirmed(bare_platform(stats::setNames(value, name)), says, time_s, ...)
}

is_simgrid_3_32 <- function() grepl("3[.]32", run_program(c("smpirun", "-version"))$stdout)

test_that("what SimGrid takes in silence is found, and has the stated effect", {
  expect_option("smpi/bw-factor", "0:7e29", "7e29 .* take no time", bare_time_s(bytes_per_s = Inf))
  expect_option("smpi/bw-factor", "0:1;1e+05:0.5", "as 1, .*write 100000", bare_time_s(1e-5, 5e8))
  expect_option("smpi/bw-factor", "0:1;-5:2", "-5 .* never applies", bare_time_s())
  expect_option("smpi/bw-factor", "0:2:3", "ignores the third", bare_time_s(1e-5, 2e9))
  expect_option("smpi/bw-factor", "0:2;0:2", "0 twice", bare_time_s(1e-5, 2e9))
  expect_option("smpi/lat-factor", "0:-1", "no latency", bare_time_s(0))
  expect_option("smpi/lat-factor", "0:NaN", "NaN .* no latency", bare_time_s(0))
  expect_option("smpi/os", "0:-1e-6:0", "negative time -1 us .* nothing", bare_time_s())
  expect_option("smpi/or", "0:NaN:0", "not finite .* nothing", bare_time_s())
  expect_option("smpi/os", "0:3.8:0", "far longer", bare_time_s() + 3.8 * (SIZES < 70000))
  expect_option("smpi/test", "-1e-7", "means nothing", bare_time_s())
  empty_s <- if (is_simgrid_3_32()) bare_time_s()
  for (name in c("smpi/os", "smpi/bw-factor")) expect_option(name, "", "empty table", empty_s)
})

test_that("what SimGrid aborts on is found", {
  aborting <- list(
    "smpi/bw-factor" = c(
      "0:0", "0:-1", "0:NaN", "0:NA", "0:0,5", "0:1; 9:2", "0:", "0:1;3000000000:2"
    ),
    "smpi/os" = c("0:Inf:0", "x:1e-6:0"), "smpi/async-small-thresh" = c("1e+03", "80000", ""),
    "network/crosstraffic" = "NO", "network/TCP-gamma" = "4MB"
  )
  for (name in names(aborting)) {
    for (value in aborting[[name]]) expect_option(name, value, paste(name, ".* SimGrid aborts"))
  }
  expect_confirmed(bare_platform(from = "<!DOCTYPE.*", to = ""), "DOCTYPE", NULL)
  expect_confirmed(bare_platform(from = "^<[?]", to = "\ufeff<?"), "byte-order mark", NULL)
  late <- bare_platform(from = "^</pl", to = "<config></config></pl")
  expect_confirmed(late, "<config> is not allowed here", NULL)
  expect_confirmed(bare_platform(from = "4[.]1", to = "3"), "TOO OLD", NULL)
  expect_confirmed(bare_platform(from = "1e.09Bps", to = "0Bps"), "positive bandwidth", NULL)
  expect_confirmed(bare_platform(from = "1e.09Bps", to = "1GB/s"), "unknown unit: GB/s", NULL)
})

test_that("the names of other versions are found, with the name to write", {
  expect_option("smpi/bw_factor", "0:1", "write smpi/bw-factor")
  expect_option("smpi/async-small-thres", "1", "write smpi/async-small-thresh")
  expect_option("smpi/running-power", "2e4", "write smpi/host-speed")
  later <- c("smpi/bw-factor" = NA, "network/bandwidth-factor" = "0:0.5")
  if (is_simgrid_3_32()) {
    expect_confirmed(bare_platform(later), "3.34 and later .*write smpi/bw-factor", NULL)
    expect_option("network/latency-factor", "2", "ignores it", bare_time_s())
  } else {
    expect_confirmed(bare_platform(later), "3.34 and later", bare_time_s(1e-5, 5e8), "warning")
  }
})

test_that("what is legal but seldom meant has the stated effect too", {
  late_s <- bare_time_s(bytes_per_s = ifelse(SIZES > 2000, 2e9, 1e9))
  expect_option("smpi/bw-factor", "2000:2", "starts at 2000 .* factor of 1", late_s, "warning")
  expect_option("smpi/bw-factor", "0:2;9:2;5:1", "out of order", bare_time_s(1e-5, 2e9), "warning")
  expect_option("network/model", "CM02", "smpirun overrides it", bare_time_s(), "warning")
  capped_s <- bare_time_s(1e-5, 1e8)
  expect_option("network/TCP-gamma", "2000", "caps the route at 100 MB/s", capped_s, "warning")
  built_in_s <- bare_time_s(1e-5 * c(2.01467, 1.9503, 11.6436, 11.6436))
  expect_option("smpi/lat-factor", NA, "built-in factors", built_in_s, "warning")
  expect_confirmed(bare_platform(from = 'lat="', to = 'lat="-'), "takes it off", bare_time_s(0))
  expect_confirmed(bare_platform(from = 'lat="[^"]*', to = 'lat="5'), "seconds", bare_time_s(10))
})

test_that("a host's factors are ignored, and its overheads are not", {
  on_hosts <- function(prop) bare_platform(from = 's"/>$', to = sprintf('s">%s</cluster>', prop))
  folder <- on_hosts('<prop id="smpi/bw-factor" value="0:0.5"/>')
  expect_confirmed(folder, "set on a <cluster> .* ignores it", bare_time_s())
  check <- smpizoo::check_configuration(on_hosts('<prop id="smpi/os" value="0:2e-6:0"/>'))
  expect_equal(nrow(check$findings), 0)
  expect_equal(check$runs[[1]]$times$time_s[1] / (bare_time_s()[1] + 2e-6), 1, tolerance = 0.002)
})

test_that("cross-traffic and the default window are warnings, and only where they slow the route", {
  defaults <- c("network/crosstraffic" = NA, "network/TCP-gamma" = NA)
  expect_equal(nrow(smpizoo::check_configuration(bare_platform(defaults))$findings), 0)
  shared <- bare_platform(defaults, " bw=", ' sharing_policy="SHARED" bw=')
  crossed_s <- bare_time_s(1e-5, 1e9 / 1.05)
  expect_confirmed(shared, "on by default .* 5.0% longer", crossed_s, "warning")
  distant <- bare_platform(defaults, 'lat="[^"]*"', 'lat="10ms"')
  expect_confirmed(distant, "4194304 by default", bare_time_s(0.02, 4194304 / 0.04), "warning")
})

test_that("a Full zone is read, and the first of two values wins in it", {
  folder <- bare_platform()
  path <- file.path(folder, "platform.xml")
  lines <- readLines(path)
  writeLines(c(
    lines[seq_len(match("</config>", lines) - 1)],
    '<prop id="smpi/bw-factor" value="0:2"/></config>',
    '<zone id="z" routing="Full"><host id="node-1" speed="1Gf"/><host id="node-2" speed="1Gf"/>',
    '<link id="l" bandwidth="2GBps" latency="3us"/>',
    '<route src="node-1" dst="node-2"><link_ctn id="l"/></route></zone></platform>'
  ), path)
  expect_confirmed(folder, "more than once", bare_time_s(3e-6, 2e9), "warning")
})

test_that("the command gives the place, the effect and the fix, and exits with 1 on a fault", {
  script <- scratch("job.sh")
  writeLines(c(
    "#!/bin/sh", "# --cfg=smpi/old:1", "smpirun -np 2 --cfg=smpi/lat-factor:0:1 \\",
    "  --cfg=smpi/bw-factor:'0:1;1e+05:0.5' ./program"
  ), script)
  result <- smpi_zoo("check", script)
  expect_identical(result$status, 1L)
  expect_match(result$stdout, "job.sh:4: fault: .*1e\\+05\n  effect: .*\n  fix: +write 100000")
  expect_match(result$stdout, "1 fault, 1 warning")
  writeLines("--cfg=smpi/bw-factor:0:0.5", script)
  platform <- file.path(bare_platform(), "platform.xml")
  expect_match(
    succeed(smpi_zoo("check", script, "--platform", platform))$stdout, "16.8 MB .* 500 MB/s"
  )
  writeLines("No flags here.", script)
  expect_refusal(smpi_zoo("check", script), "holds no SMPI configuration")
})
