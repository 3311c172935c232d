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

test_alone("the README's commands run, in their order", {
  folder <- linked_repository()
  commands <- page_commands("README.org")
  expect_match(commands[1], "^make run")
  # `make test` is what runs this test.
  for (command in commands[!startsWith(commands, "make test")]) run_page_command(command, folder, 4)
  readme <- read_all(file.path(ROOT, "README.org"))
  promised <- find_all(readme, "results/first/[a-z.]+[a-z]")
  expect_gte(length(promised), 3)
  expect_identical(promised[!file.exists(file.path(folder, promised))], character())
})
