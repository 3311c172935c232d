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

format_route <- function(check) {
  if (!check$is_simulated) {
    return("Without SimGrid here, the times, cross-traffic and the TCP window were not checked.")
  }
  route <- check$route
  links <- if (!is.null(route)) {
    sprintf(
      "%s: %s and %s before any factor.",
      if (check$is_example) {
        "On an example route (--platform gives yours)"
      } else {
        sprintf("From %s to %s", excerpt(route$hosts[1]), excerpt(route$hosts[2]))
      },
      format_seconds(route$latency_s), format_rate(route$bandwidth_bytes_per_s)
    )
  }
  if (is.null(check$times)) {
    return(c(
      links, sprintf("No times: SimGrid %s does not get through a ping-pong.", check$version)
    ))
  }
  c(links, sprintf("A ping-pong in SimGrid %s gives:", check$version), format_table(list(
    size = format_bytes(check$times$size_bytes),
    "latency, one way" = format_seconds(check$times$time_s),
    bandwidth = format_rate(check$times$size_bytes / check$times$time_s)
  ), left = NULL))
}

#' @export
format.smpizoo_check <- function(x, ...) {
  count <- function(severity) {
    number <- sum(x$findings$severity == severity)
    sprintf("%d %s%s", number, severity, if (number == 1) "" else "s")
  }
  c(
    format_findings(x$findings), format_route(x), "", paste0(count("fault"), ", ", count("warning"))
  )
}

#' @export
print.smpizoo_check <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
