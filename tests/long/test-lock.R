test_that("a writer that died on another node holds its folder for seconds only", {
  for (flock in c("exit 0", "exit 65")) {
    dir.create(campaign <- scratch())
    writeLines("another-kernel node7 1 0", file.path(campaign, ".lock"))
    words <- c("measure", "--only", "zoo", "--budget", 0.1, "--max-size", "1kB", "-o", campaign)
    succeed(smpi_zoo(words, env = c(PATH = path_with_flock(flock))))
    expect_false(file.exists(file.path(campaign, ".lock")))
  }
})
