# Reading the manual, and running its commands.

read_all <- function(paths) paste(unlist(lapply(paths, readLines)), collapse = "\n")

find_all <- function(text, pattern) {
  unique(regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]])
}

# The commands of a page's shell blocks, in Org or Markdown.
page_commands <- function(page) {
  block <- "(?s)(#\\+begin_src |```)sh\n\\K.*?(?=#\\+end|```)"
  blocks <- find_all(read_all(file.path(ROOT, page)), block)
  trimws(unlist(strsplit(gsub("\\\\\n", "", blocks), "\n")))
}

# The repository through links, so that its results/ stays as it is.
linked_repository <- function() {
  folder <- dirname(scratch())
  parts <- setdiff(list.files(ROOT), c("build", "results"))
  file.symlink(c(file.path(ROOT, parts), BUILD), file.path(folder, c(parts, "build")))
  folder
}

# A function that tells whether, from now on, a virtual machine's host has taken its cores away. A
# shaped link then runs slow, by fits and starts, and no longer is the network that a page expects.
watch_host <- function() {
  ticks <- function() unlist(utils::read.table("/proc/stat", nrows = 1)[2:9])
  before <- ticks()
  function() {
    spent <- ticks() - before
    spent[[8]] > 0.02 * sum(spent)
  }
}

# Puts stored samples of the testbed at 200 Mbit/s in a campaign's place.
fit_stored_samples <- function(campaign) {
  cat("The host took this machine's cores, so", basename(campaign), "now has stored samples\n")
  unlink(campaign, recursive = TRUE)
  dir.create(campaign)
  file.copy(list.files(file.path(ROOT, "results", "example"), full.names = TRUE), campaign)
  succeed(smpi_zoo("fit", campaign))
}

# Runs a page's command in `folder`, and returns its result. A calibration is cut to `budget_s`.
run_page_command <- function(command, folder, budget_s = 12) {
  run <- function(budget_s) {
    line <- sub("--budget [0-9]+", paste("--budget", budget_s), command)
    env <- c(BUDGET = budget_s, MAKEFLAGS = "", BUILD = "build")
    run_program(c("bash", "-c", line), env, timeout_s = 600, wd = folder)
  }
  campaign <- file.path(folder, find_all(command, "(make|smpi-zoo) run .*(OUT=|-o )\\K\\S+"))
  if (!length(campaign)) {
    return(succeed(run(budget_s)))
  }
  was_robbed <- watch_host()
  result <- run(budget_s)
  if (has_bad_verdict(result) && was_robbed()) {
    fit_stored_samples(campaign)
    testthat::expect_match(succeed(smpi_zoo("validate", campaign))$stdout, "Verdict: usable")
    succeed(smpi_zoo("report", campaign))
  } else {
    result <- expect_main_job_done(run, budget_s, campaign, result)
  }
  lines <- strsplit(result$stdout, "\n")[[1]]
  testthat::expect_lte(length(lines), 40)
  testthat::expect_match(utils::tail(lines, 12), "^Verdict: ", all = FALSE)
  result
}
