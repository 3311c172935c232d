# The second stage: simulates what was recorded, and compares. The examples compute on this machine
# while they are simulated, so it should be as idle as it was then.

# What `simulate` is told, for each column of the table.
SIMULATORS <- list(
  simulated = character(), plain = c("--without", "all"),
  default = c("--without", "all,calibration")
)

# The mean and the worst error that each group of rows may have, in percent.
TARGETS <- utils::read.csv(strip.white = TRUE, text = "
  group,                                       mean, worst
  patterns on two ranks,                       10,   35
  patterns on four ranks from 200 kB,          Inf,  20
  a trace on its own network,                  5,    12
  a trace from shared memory at 200 Mbit/s,    Inf,  15
  examples from source,                        8,    20
  examples from source on four nodes,          Inf,  20
")

campaign_of <- function(case, folder) file.path(folder, case$setting, "campaign")

on_all_cores <- function(items, work, ...) {
  cores <- length(parallel::mcaffinity())
  results <- parallel::mclapply(items, work, ..., mc.cores = cores, mc.preschedule = FALSE)
  for (result in results) if (inherits(result, "try-error")) stop(result, call. = FALSE)
  results
}

fit_if_stale <- function(campaign) {
  package <- file.path(BUILD, "lib", "smpi-zoo", "R", "smpizoo", "DESCRIPTION")
  is_fresh <- isTRUE(file.mtime(file.path(campaign, "model.json")) > file.mtime(package))
  if (!is_fresh) succeed(smpi_zoo("fit", campaign, timeout_s = 600))
}

score_patterns <- function(case, folder) {
  file <- file.path(campaign_of(case, folder), "validation-patterns.csv")
  unlink(file)
  # A bad verdict has status 1, and is scored like any other.
  result <- smpi_zoo("validate", campaign_of(case, folder), timeout_s = 600)
  if (!file.exists(file)) succeed(result)
  rows <- utils::read.csv(file)
  rows <- rows[rows$ranks == case$nodes & (case$nodes == 2 | rows$size_bytes >= 2e5), ]
  data.frame(
    group = TARGETS$group[if (case$nodes == 2) 1 else 2], setting = case$setting,
    program = paste(rows$pattern, rows$size_bytes), origin = "patterns", mpi_share = NA,
    real_s = rows$measured_s, scatter = rows$scatter, simulated = rows$error,
    plain = if (is.null(rows$plain_error)) NA else rows$plain_error, default = rows$default_error,
    low_s = NA, high_s = NA
  )
}

# The time and its range. NA if the simulation fails, which counts as a miss.
predicted_s <- function(case, origin, real, options, folder) {
  csv <- scratch("prediction.csv")
  subject <- if (origin == "source") {
    c("--", example_path(folder, case$program, "smpi"), real$size[1], real$repeats[1])
  } else {
    c("--trace", file.path(folder, case$name, origin))
  }
  nodes <- if (case$network == "shm") 1 else case$nodes
  placement <- c("--nodes", nodes, "--ranks-per-node", case$nodes / nodes)
  campaign <- campaign_of(case, folder)
  words <- c(campaign, placement, options, "--csv", csv, subject)
  result <- smpi_zoo("simulate", words, timeout_s = 600)
  if (!identical(result$status, 0L)) {
    message(paste(c(case$name, "from", origin, options), collapse = " "), ": ", result$stderr)
    return(c(time = NA, low = NA, high = NA))
  }
  row <- utils::read.csv(csv)
  time_s <- if (origin == "source") printed_elapsed_s(result) else row$predicted_s
  time_s * c(time = 1, low = row$low_s / row$predicted_s, high = row$high_s / row$predicted_s)
}

score_program <- function(case, origin, folder, simulators) {
  real <- utils::read.csv(file.path(folder, case$name, "real.csv"), colClasses = "character")
  times_s <- as.numeric(real$real_s)
  real_s <- stats::median(times_s)
  errors <- lapply(SIMULATORS, function(options) NA)
  predicted <- lapply(SIMULATORS[simulators], function(options) {
    predicted_s(case, origin, real, options, folder)
  })
  errors[simulators] <- lapply(predicted, function(times_s) times_s[["time"]] / real_s - 1)
  group <- c(trace = 3, "shm-trace" = 4, source = if (case$nodes == 2) 5 else 6)[[origin]]
  data.frame(
    group = TARGETS$group[group], setting = case$setting, program = case$program, origin = origin,
    mpi_share = as.numeric(real$mpi_share[1]), real_s = real_s,
    scatter = if (length(times_s) > 1) diff(range(times_s)) / 2 / real_s else NA, errors,
    low_s = predicted$simulated[["low"]], high_s = predicted$simulated[["high"]]
  )
}

# A row for each prediction whose name, SETTING/PROGRAM/ORIGIN, matches the pattern.
score <- function(pattern, folder, simulators = names(SIMULATORS)) {
  jobs <- unlist(recursive = FALSE, lapply(rows_of(all_cases()), function(case) {
    is_patterns <- case$program == "patterns"
    needed <- c(campaign_of(case, folder), if (!is_patterns) file.path(folder, case$name))
    found <- if (is_patterns) "patterns" else origins(case)
    chosen <- found[grepl(pattern, file.path(case$name, found)) & all(dir.exists(needed))]
    lapply(chosen, function(origin) c(case, origin = origin))
  }))
  if (!length(jobs)) stop("nothing recorded in ", folder, " matches '", pattern, "'", call. = FALSE)
  on_all_cores(unique(vapply(jobs, campaign_of, "", folder)), fit_if_stale)
  # A simulation from source times its computing, so it has the machine to itself.
  is_timed <- vapply(jobs, function(job) job$origin == "source", TRUE)
  score_job <- function(job) {
    if (job$origin == "patterns") {
      return(score_patterns(job, folder))
    }
    score_program(job, job$origin, folder, simulators)
  }
  do.call(rbind, c(on_all_cores(jobs[!is_timed], score_job), lapply(jobs[is_timed], score_job)))
}
