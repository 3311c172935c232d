# From the runs of a text file to one campaign: which runs serve, and what to tell the user.

# Launches on one network differ by tens of percent. Beyond a factor of two they are other networks,
# such as inside a node and between two.
RUN_SPREAD <- c(notable = 1.25, largest = 2)

name_run <- function(run) sprintf("%s at line %.0f", run$name, run$line)

usable_rows <- function(run) run$rows[is_usable_row(run$rows), ]

describe_run <- function(run) {
  table <- by_size(usable_rows(run))
  ends <- table[c(1, nrow(table)), ]
  times <- paste(format_seconds(ends$time_s), "at", format_bytes(ends$size_bytes), collapse = ", ")
  sprintf("run %d (%s: %s)", run$number, name_run(run), times)
}

# The largest ratio between each two runs, over the smaller or the larger sizes that runs share.
run_ratios <- function(runs) {
  if (length(runs) == 1) {
    return(matrix(1))
  }
  tables <- lapply(runs, function(run) by_size(usable_rows(run)))
  all <- bind_rows(tables)
  common <- by_size(all[all$size_bytes %in% all$size_bytes[duplicated(all$size_bytes)], ])
  offsets <- vapply(tables, function(table) {
    place <- match(table$size_bytes, common$size_bytes)
    offset <- log(table$time_s / common$time_s[place])
    third <- ceiling(3 * place / nrow(common))
    vapply(1:3, function(part) median(offset[third %in% part]), 1)
  }, numeric(3))
  ratios <- exp(as.matrix(stats::dist(t(offsets), "maximum")))
  replace(ratios, is.na(ratios), 1)
}

# Each of `runs` gets `left`, the reason, if it does not serve.
leave_out <- function(runs, which, reason) {
  runs[which] <- lapply(runs[which], function(run) `[[<-`(run, "left", run$left %||% reason))
  runs
}

is_kept <- function(runs) vapply(runs, function(run) is.null(run$left), TRUE)

keep_agreeing <- function(runs, path) {
  kept <- which(is_kept(runs))
  agrees <- run_ratios(runs[kept]) <= RUN_SPREAD[["largest"]]
  majority <- agrees[which.max(rowSums(agrees)), ]
  if (mean(majority) <= 0.5) {
    refuse(
      "%s holds runs that differ too much to be of one network: %s. Choose with --runs", path,
      list_some(vapply(runs[kept], describe_run, ""))
    )
  }
  leave_out(runs, kept[!majority], "it differs from most runs by more than a factor of two")
}

choose_runs <- function(runs, path, wanted) {
  if (any(wanted > length(runs))) refuse_usage("--runs: %s holds %d runs", path, length(runs))
  runs <- Map(function(run, number) {
    c(run, number = number, left = if (!is.null(run$unfit)) paste("no ping-pong:", run$unfit))
  }, runs, seq_along(runs))
  if (length(wanted)) runs <- leave_out(runs, -wanted, "--runs does not name it")
  if (!any(is_kept(runs))) {
    run <- runs[[c(wanted, 1)[1]]]
    refuse("%s: %s is no ping-pong: %s", path, name_run(run), run$unfit)
  }
  counts <- vapply(runs, function(run) sum(is_usable_row(run$rows)), 1) * is_kept(runs)
  if (max(counts) == 0) {
    refuse("%s: %s has no row with a size and a time", path, name_run(runs[is_kept(runs)][[1]]))
  }
  runs <- leave_out(runs, counts < min(max(counts), 3), "it has too few rows")
  if (length(wanted)) {
    return(runs)
  }
  is_plain <- vapply(runs, function(run) is.null(run$caveat), TRUE)
  if (any(is_plain & is_kept(runs))) runs <- leave_out(runs, !is_plain, "a plain ping-pong serves")
  keep_agreeing(runs, path)
}

left_out_notes <- function(left) {
  reasons <- vapply(left, `[[`, "", "left")
  names <- vapply(left, function(run) sprintf("run %d (%s)", run$number, name_run(run)), "")
  vapply(unique(reasons), function(reason) {
    sprintf("Left out %s: %s.", list_some(names[reasons == reason]), reason)
  }, "", USE.NAMES = FALSE)
}

sound_rows <- function(runs, path) {
  rows <- bind_rows(lapply(runs, `[[`, "rows"))
  damaged <- rows$line[!is_usable_row(rows)]
  if (length(damaged) > nrow(rows) / 2) {
    refuse(
      "%s is garbled: most rows have no whole size and positive time, the first at line %d", path,
      damaged[1]
    )
  }
  if (length(damaged)) {
    caution(
      "%s: left out line %s: cut, or without a whole size and a positive time", path,
      list_some(damaged)
    )
  }
  rows[is_usable_row(rows), ]
}

spread_caveat <- function(runs) {
  spread <- max(run_ratios(runs))
  if (spread > RUN_SPREAD[["notable"]]) {
    sprintf("the pooled runs differ by up to a factor of %.1f: --runs chooses among them", spread)
  }
}

numbered <- function(key, values) {
  stats::setNames(as.list(values), sprintf("%s-%d", key, seq_along(values)))
}

pooled_campaign <- function(runs, path, wanted) {
  require_few_runs(length(runs))
  runs <- choose_runs(runs, path, wanted)
  used <- runs[is_kept(runs)]
  field <- function(name) unique(unlist(lapply(used, `[[`, name)))
  rows <- sound_rows(used, path)
  caveats <- c(table_caveats(rows, path, field("reading")), field("caveat"), spread_caveat(used))
  is_summary <- data.table::uniqueN(rows$size_bytes) <= MOST_SUMMARY_SIZES
  notes <- c(
    sprintf(
      "Used %s: %d rows from %s to %s, read as %s.",
      list_some(vapply(used, name_run, "")), nrow(rows), format_bytes(min(rows$size_bytes)),
      format_bytes(max(rows$size_bytes)), paste(field("reading"), collapse = "; ")
    ),
    if (length(used) > 1) sprintf("Pooled these %d runs, size by size.", length(used)),
    left_out_notes(runs[!is_kept(runs)])
  )
  zoo <- data.frame(
    operation = "pingpong", size_bytes = rows$size_bytes, start_s = 0,
    duration_s = signif(2 * rows$time_s, 10)
  )
  imported_campaign(list_some(field("name")), path, zoo, no_calls(), c(
    list(Operations = "pingpong", Summary = if (is_summary) "yes" else "no"),
    numbered("Note", notes), numbered("Warning", caveats)
  ))
}
