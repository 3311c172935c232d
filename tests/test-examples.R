# The example programs are right on any number of ranks, and say so only when they are.

# Small enough that the waves have not faded, nor the solver converged.
EXAMPLE_ARGUMENTS <- list(
  stencil.c = c(12, 25), cg.f90 = c(12, 15), fft.c = c(32, 2), sort.c = c(1000, 3)
)

# What is changed in each source to lose a part of its data.
FAULTS <- list(
  stencil.c = c("count = face_cells(block, face)", "count = face_cells(block, face) - 1"),
  cg.f90 = c("points = (side + 2)**2", "points = side**2"),
  fft.c = c("(int)(2 * rows * rows)", "(int)(2 * rows * rows - 2)"),
  sort.c = c("at = 0; at < mine.count", "at = 1; at < mine.count")
)

simulated_example <- function(name, edit = identity) {
  writeLines(edit(readLines(file.path(ROOT, "examples", name))), source <- scratch(name))
  compiler <- if (endsWith(name, ".c")) "smpicc" else "smpif90"
  words <- c(compiler, paste0("-I", file.path(ROOT, "examples")), source, "-o", "example", "-lm")
  succeed(run_program(words, wd = dirname(source)))
  file.path(dirname(source), "example")
}

for (name in names(EXAMPLE_ARGUMENTS)) {
  platform <- planted_platform(hosts = 8)
  arguments <- EXAMPLE_ARGUMENTS[[name]]

  test_that(paste(name, "is right on any number of ranks, and refuses a wrong size"), {
    program <- simulated_example(name)
    for (ranks in c(1, 2, 7, 8)) {
      result <- succeed(simulate_on(platform, c(program, arguments), ranks))
      expect_match(result$stdout, "^Result: right\nElapsed: [0-9]+[.][0-9]{6} s\n$")
    }
    expect_refusal(simulate_on(platform, c(program, "12x", 1)), "Usage: ", 2L)
  })

  test_that(paste(name, "notices lost data"), {
    fault <- FAULTS[[name]]
    program <- simulated_example(name, function(lines) sub(fault[1], fault[2], lines, fixed = TRUE))
    result <- simulate_on(platform, c(program, arguments), 4)
    expect_match(result$stdout, "^Result: WRONG")
    expect_identical(result$status, 1L)
  })
}
