say_check_findings <- function(findings) {
  wordings <- check_wordings()
  said <- vapply(findings, function(found) {
    words <- wordings[[found$code]](found)
    others <- if (isTRUE(found$others > 0)) sprintf("(and %d more)", found$others)
    replace(words, 1, paste(c(excerpt(found$option), words[1], others), collapse = " "))
  }, character(3))
  table <- unique(data.frame(
    severity = c("warning", "fault")[1 + vapply(findings, \(found) found$gravity == "fault", TRUE)],
    file = vapply(findings, \(found) found$file, ""),
    line = vapply(findings, \(found) as.integer(found$line %||% NA), 1L),
    problem = said[1, ], effect = said[2, ], fix = said[3, ]
  ))
  `rownames<-`(table[order(table$severity, table$file, table$line), ], NULL)
}

MOST_PRINTED_FINDINGS <- 40

format_findings <- function(found) {
  shown <- utils::head(found, MOST_PRINTED_FINDINGS)
  places <- paste0(shown$file, ifelse(is.na(shown$line), "", paste0(":", shown$line)))
  c(
    rbind(
      sprintf("%s: %s: %s", places, shown$severity, shown$problem),
      sprintf("  effect: %s", shown$effect), sprintf("  fix:    %s", shown$fix)
    ),
    if (nrow(found) > nrow(shown)) sprintf("and %d more", nrow(found) - nrow(shown)),
    if (nrow(found)) ""
  )
}

format_route <- function(route, is_example) {
  ends <- if (is_example) {
    "On an example route (--platform gives yours)"
  } else {
    sprintf("From %s to %s", excerpt(route$hosts[1]), excerpt(route$hosts[2]))
  }
  if (is.null(route$latency_s)) {
    return(paste0(ends, "."))
  }
  rate <- route$bandwidth_bytes_per_s
  sprintf(
    "%s: %s and %s before SMPI's factors for each size.", ends, format_seconds(route$latency_s),
    if (is.finite(rate)) format_rate(rate) else "no limit of bandwidth"
  )
}

format_checked_run <- function(run, version, is_alone) {
  times <- run$times
  c(
    if (!is_alone) sprintf("The run of line %d", run$line),
    if (is.null(times)) {
      sprintf("No times: SimGrid %s does not get through a ping-pong.", version)
    } else {
      c(
        format_route(run$route, run$is_example),
        sprintf("A ping-pong in SimGrid %s gives:", version),
        format_table(left = NULL, list(
          size = format_bytes(times$size_bytes), "latency, one way" = format_seconds(times$time_s),
          bandwidth = ifelse(times$time_s > 0, format_rate(times$size_bytes / times$time_s), "-")
        ))
      )
    },
    ""
  )
}

WITHOUT_SIMGRID <- c(
  "Without SimGrid here, only the options, tables and links were checked, from their text.",
  "Left out: whether SimGrid loads it all, the times, cross-traffic and the TCP window.", ""
)

#' @export
format.smpizoo_check <- function(x, ...) {
  count <- function(severity) {
    number <- sum(x$findings$severity == severity)
    sprintf("%d %s%s", number, severity, if (number == 1) "" else "s")
  }
  runs <- if (x$is_simulated) {
    unlist(lapply(x$runs, format_checked_run, x$version, length(x$runs) == 1))
  }
  c(
    format_findings(x$findings), runs %||% WITHOUT_SIMGRID,
    paste0(count("fault"), ", ", count("warning"))
  )
}

#' @export
print.smpizoo_check <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
