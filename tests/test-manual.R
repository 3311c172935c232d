read_all <- function(paths) paste(unlist(lapply(paths, readLines)), collapse = "\n")

find_all <- function(text, pattern) {
  unique(regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]])
}

test_that("every command and every option of --help is in the manual", {
  manual <- read_all(list.files(file.path(ROOT, "docs"), "[.]md$", full.names = TRUE))
  commands <- find_all(succeed(smpi_zoo("--help"))$stdout, "(?m)(?<=^  )[a-z]+(?=  )")
  expect_gte(length(commands), 11)
  expect_identical(setdiff(commands, find_all(manual, "(?<=smpi-zoo )[a-z]+")), character())
  option <- "(?<![\\w-])--[a-z][a-z-]*"
  for (command in commands) {
    options <- find_all(succeed(smpi_zoo(command, "--help"))$stdout, option)
    missing <- setdiff(options, c("--help", find_all(manual, option)))
    expect_identical(missing, character(), label = paste("undocumented options of", command))
  }
})

readme_commands <- function() {
  blocks <- find_all(
    read_all(file.path(ROOT, "README.org")), "(?s)#\\+begin_src sh\n\\K.*?(?=#\\+end)"
  )
  trimws(unlist(strsplit(gsub("\\\\\n", "", blocks), "\n")))
}

test_that("the README's commands run, in their order", {
  # The repository through links, so that its results/ stays as it is.
  folder <- dirname(scratch())
  parts <- setdiff(list.files(ROOT), c("build", "results"))
  file.symlink(c(file.path(ROOT, parts), BUILD), file.path(folder, c(parts, "build")))
  commands <- readme_commands()
  expect_match(commands[1], "^make run")
  # `make test` is what runs this test.
  commands <- commands[!startsWith(commands, "make test")]
  for (command in sub("--budget [0-9]+", "--budget 4", commands)) {
    env <- c(BUDGET = "4", MAKEFLAGS = "", BUILD = "build")
    result <- run_program(c("sh", "-c", command), env, timeout_s = 600, wd = folder)
    # So short a run on a noisy machine may rightly be judged bad, once it has got that far.
    if (!grepl("Verdict: bad", result$stdout)) succeed(result)
  }
  readme <- read_all(file.path(ROOT, "README.org"))
  promised <- find_all(readme, "results/first/[a-z.]+[a-z]")
  expect_gte(length(promised), 3)
  expect_identical(promised[!file.exists(file.path(folder, promised))], character())
})
