test_that("a released campaign is validated again, and is judged no worse than it was", {
  result <- succeed(smpi_zoo("validate", released("campaign"), timeout_s = 300))
  expect_match(result$stdout, "(?m)^Verdict: (good|usable)", perl = TRUE)
})

test_that("a library that came with a campaign is not loaded unless it is named", {
  folder <- released("campaign", 2)
  writeLines("no library", file.path(folder, "platform-noisy.so"))
  result <- smpi_zoo("validate", folder, timeout_s = 300)
  expect_match(result$stdout, "(?m)^Verdict: ", perl = TRUE)
  expect_no_match(result$stderr, "platform-noisy")
})

test_that("a released campaign is fitted again, and its noisy export follows", {
  for (format in RELEASED_FORMATS) {
    folder <- noisy_campaign(format)
    # Ping's packets have no part in the platform, and take long to read.
    unlink(list.files(folder, "^ping", full.names = TRUE))
    # The pin moves the curve, so that a library left as it was would be seen.
    fit <- succeed(smpi_zoo("fit", folder, "--pin", "3000", "--forbid", "5kB-15kB"))
    expect_match(fit$stdout, "smpirun -np [24] -platform \\S+/platform.xml -hostfile ")
    plain_s <- simulated_pingpong(folder, released_times(1)$size_bytes)
    expect_gt(max(abs(plain_s / released_times(format)$plain_s - 1)), 0.03)
    simulated <- succeed(smpi_zoo(
      "simulate", folder, "--nodes", 2, "--ranks-per-node", 1,
      "--cfg=smpi/simulate-computation:no", "--cfg=smpi/wtime:0",
      "--", compile("pingpong.c", "smpicc"), sprintf("%.0f", released_times(1)$size_bytes)
    ))
    full_s <- scan(text = simulated$stdout, quiet = TRUE)
    expect_times(library_pingpong(folder, "none"), full_s, 1e-4)
    expect_gt(max(abs(library_pingpong(folder, 7) / full_s - 1)), 0.03)
  }
})
