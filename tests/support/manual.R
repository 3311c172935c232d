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

# Runs a page's command in `folder`, and returns its result. A calibration is cut to `budget_s`.
run_page_command <- function(command, folder, budget_s = 12) {
  run <- function(budget_s) {
    line <- sub("--budget [0-9]+", paste("--budget", budget_s), command)
    env <- c(BUDGET = budget_s, MAKEFLAGS = "", BUILD = "build")
    run_program(c("bash", "-c", line), env, timeout_s = 600, wd = folder)
  }
  campaign <- find_all(command, "(make|smpi-zoo) run .*(OUT=|-o )\\K\\S+")
  if (!length(campaign)) {
    return(succeed(run(budget_s)))
  }
  result <- expect_main_job_done(run, budget_s, file.path(folder, campaign))
  lines <- strsplit(result$stdout, "\n")[[1]]
  testthat::expect_lte(length(lines), 40)
  testthat::expect_match(utils::tail(lines, 12), "^Verdict: ", all = FALSE)
  result
}
