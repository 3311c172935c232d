# The guide to the platform, command by command, on the stored example.

folder <- linked_repository()
dir.create(file.path(folder, "results"))
file.copy(file.path(ROOT, "results", "example"), file.path(folder, "results"), recursive = TRUE)
commands <- page_commands("docs/guide/platform.md")
results <- lapply(commands, function(command) succeed(run_page_command(command, folder)))
result_of <- function(pattern) results[[grep(pattern, commands)[1]]]
mine <- function(...) file.path(folder, "results", "mine", ...)

test_that("smpirun runs on sixteen nodes, and traces the load of each one's link", {
  expect_match(result_of("^smpirun")$stdout, "^Result: right")
  hosts <- readLines(mine("hostfile"))
  expect_length(hosts, 16)
  expect_setequal(
    loaded_links(mine("stencil.paje")), outer(hosts, c("/link_UP", "/link_DOWN"), paste0)
  )
})

test_that("the graphicator draws every host, and the switch", {
  vertices <- find_all(read_all(mine("platform.dot")), '(?m)^  "\\K[^"]+(?=";$)')
  expect_identical(setdiff(c(readLines(mine("hostfile")), "switch/1"), vertices), character())
})

test_that("an S4U program gets the model's one-way times, on our zone and on someone's own", {
  for (campaign in c(mine(), file.path(folder, "results", "lab"))) {
    words <- c(mine("transfer"), file.path(campaign, "platform-s4u.xml"))
    expect_one_way_times(succeed(run_program(c(words, S4U_SIZES)))$stdout, campaign)
  }
  expect_refusal(run_program(c(words, "8k")), "Usage: ", 2L)
})

test_that("the plugin's joules reach the user, and busy hosts use more than idle ones", {
  said <- result_of("plugin:host_energy")$stderr
  joules <- function(host) as.numeric(find_all(said, sprintf("host %s: \\K[0-9.]+", host)))
  expect_gt(joules("node1"), joules("node-16"))
})

test_that("validate writes its verdict into the files that nobody has edited, and a fit keeps it", {
  campaign <- simulated_campaign()
  paths <- file.path(campaign, c("platform.xml", "platform-s4u.xml"))
  verdict_in <- function(text) find_all(text, "Verdict: \\K\\w+")
  verdicts <- function() vapply(lapply(paths, read_all), verdict_in, "")
  fit_here(campaign)
  append_line(paths[2], "<!-- mine -->")
  verdict <- verdict_in(succeed(smpi_zoo("validate", campaign))$stdout)
  expect_identical(verdicts(), c(verdict, "none"))
  expect_identical(smpizoo::read_validation(campaign)$verdict, verdict)
  fit_here(campaign, nodes = 3)
  expect_identical(verdicts(), c(verdict, verdict))
  expect_identical(smpizoo::read_validation(campaign)$verdict, verdict)
  expect_identical(list.files(campaign, "edited"), "platform-s4u-edited.xml")
})
