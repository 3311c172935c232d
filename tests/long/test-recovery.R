# Detached from 0 bytes, from some size and never; latencies and bandwidths over two decades.
for (seed in 1:9) {
  test_that(paste("random platform", seed, "comes back, from clean and from noisy samples"), {
    expect_recovery(random_platform(seed), budget_s = 300, noise_seeds = 1:3)
  })
}
