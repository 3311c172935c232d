test_that("random programs give the same values under simulate as under MPICH", {
  words <- c(first_seed = 1, seeds = 2, rounds = 25)
  real <- mpich_lines(3, c(compile_random("mpicc.mpich"), words))
  kinds <- c("messages", "non-blocking", "persistent", "Neighbor", "window", "file")
  for (kind in kinds) expect_match(real, kind, all = FALSE)
  program <- compile_random("smpicc")
  expect_identical(output_lines(simulate_result(3, 1, c(program, words))), real)
})
