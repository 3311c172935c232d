delayedAssign("real_program", compile_random("mpicc.mpich"))

test_that("more random programs give MPICH's values, on any layout and with noise", {
  program <- compile_random("smpicc")
  for (layout in list(c(1, 2), c(2, 2), c(5, 1))) {
    ranks <- prod(layout)
    words <- c(first_seed = 10 * ranks, seeds = 3, rounds = 30)
    simulated <- simulate_result(layout[1], layout[2], c(program, words), "--noisy")
    expect_identical(output_lines(simulated), mpich_lines(ranks, c(real_program, words)))
  }
})

test_that("the address sanitizer finds nothing in the runtime", {
  folder <- dirname(scratch())
  checks <- c("-fsanitize=address", "-g")
  succeed(run_program(c(
    "make", "-sj2", "-C", file.path(ROOT, "runtime"), paste0("OUT=", folder),
    "CPPFLAGS=-fsanitize=address"
  ), c(MAKEFLAGS = ""), timeout_s = 600))
  platform <- smpizoo:::campaign_platform(smpizoo::read_model(released("campaign")), 2, 2)
  placement <- smpizoo:::filled_placement(platform$topology, 2, 2)
  # The sanitizer cannot follow SimGrid's own switching of stacks.
  flags <- c(smpizoo:::NO_COMPUTATION, "contexts/factory" = "thread", "contexts/guard-size" = "0")
  staged <- smpizoo:::stage_simulation(platform, placement, folder, flags)
  sanitizer <- trimws(succeed(run_program(c("cc", "-print-file-name=libasan.so")))$stdout)
  preloaded <- c(compile_preloaded("shallow_binding.c"), sanitizer, file.path(folder, "runtime.so"))
  environment <- replace(staged$environment, "LD_PRELOAD", paste(preloaded, collapse = ":"))
  environment[["ASAN_OPTIONS"]] <- "verify_asan_link_order=0:detect_leaks=0"
  wrapper <- paste(c("env", paste0(names(environment), "=", environment)), collapse = " ")
  words <- c(first_seed = 100, seeds = 4, rounds = 30)
  command <- c("smpirun", "-wrapper", wrapper, staged$options, compile_random("smpicc", checks))
  lines <- output_lines(run_program(c(command, words), timeout_s = 300, wd = folder))
  expect_identical(lines, mpich_lines(4, c(real_program, words)))
})
