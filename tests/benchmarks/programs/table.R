# The table of scores. Errors are signed: a negative one is a prediction that is too fast.

percent <- function(part, format = "%+.1f%%") ifelse(is.na(part), "-", sprintf(format, 100 * part))

print_columns <- function(table) {
  withr::with_options(list(width = 200), print(table, row.names = FALSE))
  cat("\n")
}

is_held <- function(rows) (rows$low_s <= rows$real_s & rows$real_s <= rows$high_s) %in% TRUE

print_coverage <- function(programs) {
  cat("The range: how often it holds the real time, and its upper end over its lower (median)\n")
  print_columns(do.call(rbind, lapply(split(programs, programs$group), function(rows) {
    data.frame(
      rows[1, "group", drop = FALSE],
      cases = nrow(rows), coverage = percent(mean(is_held(rows)), "%.0f%%"),
      width = sprintf("%.2f", stats::median(rows$high_s / rows$low_s, na.rm = TRUE))
    )
  })))
}

print_programs <- function(rows) {
  print_columns(data.frame(
    check.names = FALSE, rows[c("setting", "program")], from = rows$origin,
    "in MPI" = percent(rows$mpi_share, "%.0f%%"), real = sprintf("%.3f s", rows$real_s),
    scatter = percent(rows$scatter, "%.0f%%"), simulated = percent(rows$simulated),
    range = sprintf("%.3f to %.3f s%s", rows$low_s, rows$high_s, ifelse(is_held(rows), " ", "!")),
    "plain XML" = percent(rows$plain), "SMPI default" = percent(rows$default)
  ))
}

# Patterns have their targets in each setting, and programs with each MPI library.
summarise_scores <- function(scores) {
  where <- ifelse(scores$origin == "patterns", scores$setting, sub(".*-", "", scores$setting))
  parts <- split(cbind(scores, where), list(where, factor(scores$group, TARGETS$group)), TRUE)
  do.call(rbind, lapply(parts, function(rows) {
    target <- TARGETS[TARGETS$group == rows$group[1], ]
    errors <- 100 * abs(rows[names(SIMULATORS)])
    data.frame(
      rows[1, c("group", "where")],
      cases = nrow(rows), as.list(colMeans(errors)), worst = lapply(errors, max),
      target = sub("Inf", "-", paste(target$mean, "/", target$worst)),
      is_met = isTRUE(mean(errors$simulated) <= target$mean & max(errors$simulated) <= target$worst)
    )
  }))
}

print_scores <- function(scores) {
  programs <- scores[scores$origin != "patterns", ]
  if (nrow(programs)) print_programs(programs[order(match(programs$group, TARGETS$group)), ])
  if (nrow(programs)) print_coverage(programs)
  summary <- summarise_scores(scores)
  pair <- function(simulator) {
    means <- summary[[simulator]]
    worst <- summary[[paste0("worst.", simulator)]]
    ifelse(is.na(means), "-", sprintf("%.1f / %.1f", means, worst))
  }
  cat("Mean / worst error, in percent\n")
  print_columns(data.frame(
    check.names = FALSE, summary[c("group", "where", "cases")], simulated = pair("simulated"),
    "plain XML" = pair("plain"), "SMPI default" = pair("default"), target = summary$target,
    " " = ifelse(summary$is_met, "", "MISSED")
  ))
  cat("Real: the median time from MPI_Init to MPI_Finalize.\n")
  cat("Scatter: half the range of the real runs; none where there was one run.\n")
}
