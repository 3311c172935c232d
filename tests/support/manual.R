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
run_page_command <- function(command, folder, budget_s = NULL) {
  if (!is.null(budget_s)) command <- sub("--budget [0-9]+", paste("--budget", budget_s), command)
  env <- c(BUDGET = budget_s, MAKEFLAGS = "", MAKELEVEL = 0, BUILD = "build")
  run_program(c("bash", "-c", command), env, timeout_s = 600, wd = folder)
}

# The folder that a command calibrates into, if it does.
calibrated_folder <- function(command) find_all(command, "(make|smpi-zoo) run .*(OUT=|-o )\\K\\S+")

printed_number <- function(result, pattern) as.numeric(find_all(result$stderr, pattern))

manual_pages <- function() {
  list.files(file.path(ROOT, "docs"), "[.]md$", full.names = TRUE, recursive = TRUE)
}

page_anchors <- function(page) {
  titles <- find_all(gsub("(?s)(```+).*?\\1", "", read_all(page), perl = TRUE), "(?m)^#+ \\K.*")
  gsub(" ", "-", gsub("[^a-z0-9 _-]", "", tolower(titles)))
}

# The targets of a page's links, in Org or Markdown, whose file or heading does not exist.
broken_links <- function(page) {
  links <- find_all(read_all(page), "\\[\\[file:\\K[^]]+|\\]\\(\\K(?!https?:)[^)]+")
  Filter(function(link) {
    name <- sub("#.*", "", link)
    target <- if (nzchar(name)) file.path(dirname(page), name) else page
    !file.exists(target) || name != link && !sub(".*#", "", link) %in% page_anchors(target)
  }, links)
}
