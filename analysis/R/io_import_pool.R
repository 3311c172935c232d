# From the runs of a text file to one campaign: which runs serve, and what to tell the user.

# Launches on one network differ by tens of percent. Beyond a factor of two they are other networks,
# such as inside a node and between two.
RUN_SPREAD <- c(notable = 1.25, largest = 2)

# Runs that the file itself tells apart, by a column of hosts for example, must be closer.
LABELLED_SPREAD <- c(notable = 1.05, largest = 1.25)

are_labelled <- function(runs) {
  labels <- vapply(runs, `[[`, "", "label")
  data.table::uniqueN(gsub("(?i)\\b(run|launch|job)\\S* [0-9]+", "", labels, perl = TRUE)) > 1
}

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
  sizes <- sort(unique(unlist(lapply(tables, `[[`, "size_bytes"))))
  sizes <- sizes[unique(round(seq(1, length(sizes), length.out = 90)))]
  times <- do.call(cbind, lapply(tables, function(table) {
    if (nrow(table) == 1) table <- table[c(1, 1), ]
    log(stats::approx(table$size_bytes, table$time_s, sizes, ties = "ordered")$y)
  }))
  times <- times[rowSums(!is.na(times)) > 1, , drop = FALSE]
  third <- ceiling(3 * seq_len(nrow(times)) / nrow(times))
  offsets <- apply(times - apply(times, 1, median, na.rm = TRUE), 2, function(offset) {
    vapply(1:3, function(part) median(offset[third == part], na.rm = TRUE), 1)
  })
  ratios <- exp(as.matrix(stats::dist(t(offsets), "maximum")))
  replace(ratios, is.na(ratios), 1)
}

# Each of `runs` gets `left`, a finding's code, if it does not serve.
leave_out <- function(runs, which, reason) {
  runs[which] <- lapply(runs[which], function(run) `[[<-`(run, "left", run$left %||% reason))
  runs
}

is_kept <- function(runs) vapply(runs, function(run) is.null(run$left), TRUE)

keep_agreeing <- function(runs, path) {
  kept <- which(is_kept(runs))
  ratios <- run_ratios(runs[kept])
  agrees <- ratios <= RUN_SPREAD[["largest"]]
  majority <- agrees[which.max(rowSums(agrees)), ]
  are_distinct <- are_labelled(runs[kept]) && max(ratios) > LABELLED_SPREAD[["largest"]]
  if (mean(majority) <= 0.5 || are_distinct) {
    refuse(
      "%s holds runs that differ too much to be of one network: %s. Choose with --runs", path,
      list_some(vapply(runs[kept], describe_run, ""))
    )
  }
  leave_out(runs, kept[!majority], "runs_differ")
}

choose_runs <- function(runs, path, wanted) {
  if (any(wanted > length(runs))) refuse_usage("--runs: %s holds %d runs", path, length(runs))
  runs <- Map(function(run, number) {
    c(run, number = number, left = if (!is.null(run$unfit)) "runs_unfit")
  }, runs, seq_along(runs))
  if (length(wanted)) runs <- leave_out(runs, -wanted, "runs_unwanted")
  if (!any(is_kept(runs))) {
    run <- runs[[c(wanted, 1)[1]]]
    refuse("%s: %s is no ping-pong: %s", path, name_run(run), unfit_reason(run$unfit))
  }
  counts <- vapply(runs, function(run) sum(is_usable_row(run$rows)), 1) * is_kept(runs)
  if (max(counts) == 0) {
    refuse("%s: %s has no row with a size and a time", path, name_run(runs[is_kept(runs)][[1]]))
  }
  runs <- leave_out(runs, counts < min(max(counts), 3), "runs_short")
  if (length(wanted)) {
    return(runs)
  }
  is_plain <- vapply(runs, function(run) is.null(run$caveat), TRUE)
  if (any(is_plain & is_kept(runs))) runs <- leave_out(runs, !is_plain, "runs_needless")
  keep_agreeing(runs, path)
}

runs_finding <- function(code, runs, ...) {
  field <- function(name) unlist(lapply(runs, `[[`, name))
  finding(code, "note", run = field("number"), name = field("name"), line = field("line"), ...)
}

left_out_findings <- function(left) {
  reasons <- vapply(left, function(run) paste(run$left, toString(run$unfit)), "")
  unname(do.call(c, lapply(split(left, factor(reasons, unique(reasons))), function(runs) {
    runs_finding(runs[[1]]$left, runs, unfit = runs[[1]]$unfit)
  })))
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
  limits <- if (are_labelled(runs)) LABELLED_SPREAD else RUN_SPREAD
  if (spread > limits[["notable"]]) finding("runs_spread", "doubt", factor = spread)
}

# Two things may also be mixed with nothing to tell their rows apart.
population_caveat <- function(run, path, is_wanted) {
  gap <- population_gap(usable_rows(run))
  if (gap > RUN_SPREAD[["largest"]] && !is_wanted) {
    refuse(
      "%s: %s has two populations of times at one size, a factor of %.1f apart. %s, or pass %s",
      path, name_run(run), gap, "Add a column that tells them apart",
      sprintf("--runs %d if they are the noise of one network", run$number)
    )
  }
  if (gap > RUN_SPREAD[["notable"]]) finding("two_populations", "doubt", factor = gap)
}

pooled_campaign <- function(runs, path, wanted) {
  require_few_runs(length(runs))
  runs <- choose_runs(runs, path, wanted)
  used <- runs[is_kept(runs)]
  rows <- sound_rows(used, path)
  readings <- unique(bind_rows(lapply(used, `[[`, "reading")))
  doubts <- do.call(c, lapply(used, function(run) {
    c(run$caveat, run$findings, population_caveat(run, path, length(wanted) > 0))
  }))
  findings <- c(
    runs_finding(
      "runs_used", used,
      rows = nrow(rows), from_bytes = min(rows$size_bytes), to_bytes = max(rows$size_bytes),
      readings = as.list(readings)
    ),
    left_out_findings(runs[!is_kept(runs)]), table_caveats(rows, path, readings),
    doubts[!duplicated(finding_codes(doubts))], spread_caveat(used)
  )
  is_summary <- data.table::uniqueN(rows$size_bytes) <= MOST_SUMMARY_SIZES
  zoo <- data.frame(
    operation = "pingpong", size_bytes = rows$size_bytes, start_s = 0,
    duration_s = signif(2 * rows$time_s, 10)
  )
  imported_campaign(list_some(unique(vapply(used, `[[`, "", "name"))), path, zoo, no_calls(), c(
    list(Operations = "pingpong", Summary = if (is_summary) "yes" else "no"),
    findings_as_metadata(findings)
  ))
}
