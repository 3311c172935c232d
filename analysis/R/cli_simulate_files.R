# The files that `simulate` writes. It replaces none but the table that the user names.

is_prediction_table <- function(path) {
  any(startsWith(readLines(path, 1, warn = FALSE, skipNul = TRUE), "nodes,ranks_per_node,ranks,"))
}

# Measurements cannot be made again. So a campaign or a spy's log loses no file to a table, and
# gains none that would be taken for one of its own.
require_replaceable <- function(table, inputs) {
  target <- link_target(table)
  folder <- dirname(target)
  is_kept <- is_campaign(folder) || any(is_spy_log(c(folder, dirname(folder))))
  is_taken <- basename(target) %in% paste0(names(campaign_tables()), ".csv") ||
    isTRUE(file.size(target) > 0) && !is_stream(target) && !is_prediction_table(target)
  if (is_kept && is_taken) {
    refuse_usage("--csv %s would replace a file of %s: choose a new name", table, folder)
  }
  if (file.exists(target) && normalizePath(target) %in% normalizePath(inputs, mustWork = FALSE)) {
    refuse_usage("--csv %s would replace an input of this simulation", table)
  }
}

# The path of the job's table, or NULL if it has none.
claim_table <- function(job, options) {
  is_sweep <- length(job$requests) > 1
  table <- options[["csv"]]
  if (is_sweep && length(options[["output"]])) {
    create_folder(options[["output"]])
    require_writable(tempfile(tmpdir = options[["output"]]))
  }
  if (!is.null(table)) {
    create_folder(dirname(table))
    require_writable(table)
    require_replaceable(table, as.character(c(
      job$subject$command[1], options[["hostfile"]], options[["platform"]]
    )))
    return(table)
  }
  if (is_sweep || length(options[["output"]])) {
    folder <- output_folder(job$path, options)
    create_folder(folder)
    claim_file(file.path(folder, if (is_sweep) "sweep.csv" else "prediction.csv"))
  }
}

# Evaluates `use(table)`. A name that was only claimed is given back.
with_table <- function(job, options, use) {
  table <- claim_table(job, options)
  claimed <- if (is.null(options[["csv"]])) table
  on.exit(unlink(Filter(\(file) isTRUE(file.size(file) == 0), claimed), expand = FALSE))
  use(table)
}

# A pipe or a terminal has no folder to put a plot into.
claim_plot <- function(table, path, options) {
  is_beside <- is.null(options[["output"]]) && !is_stream(table)
  folder <- if (is_beside) dirname(table) else output_folder(path, options)
  create_folder(folder)
  claim_file(file.path(folder, paste0(tools::file_path_sans_ext(basename(table)), ".png")))
}

# The files that the line names stay, in a folder whose name follows from their content: so a later
# line never changes what an earlier one does.
printed_smpirun <- function(job, output) {
  command <- filled_command(job$subject$command, requested_layout(job$requests[[1]])$node)
  is_split <- !nzchar(command) | grepl("[[:space:]*?[]", command, useBytes = TRUE)
  if (any(is_split)) {
    refuse(
      "smpirun would split or expand the word '%s', so no line can be printed: run without --print",
      excerpt(command[is_split][1])
    )
  }
  planned <- scenario(job$model, job$requests[[1]])
  placement <- planned$placement
  create_folder(output)
  output <- normalizePath(output)
  if (shell_word(output) != output) {
    refuse("smpirun cannot take the path %s: name a plainer folder with -o", output)
  }
  stage <- function(folder, seen_as) {
    stage_simulation(planned$platform, placement, folder, job$flags, seen_as, command[1])
  }
  folder <- with_work_folder(function(work) {
    stage(work, work)
    layout <- sprintf("%dx%d", length(unique(placement)), max(table(placement)))
    file.path(output, paste0(layout, "-", folder_digest(work)))
  })
  create_folder(folder)
  staged <- stage(folder, folder)
  settings <- paste0(names(staged$environment), "=", staged$environment)
  # SimGrid takes the arguments that it knows, up to a --.
  arguments <- c(if (any(startsWith(command[-1], "--"))) "--", command[-1])
  wrapper <- paste(c("env", settings), collapse = " ")
  words <- c("smpirun", "-wrapper", wrapper, staged$options, command[1], arguments)
  paste(vapply(words, shell_word, ""), collapse = " ")
}
