sockets_wordings <- function() {
  list(across_sockets = \(found) {
    sprintf(
      "inside a node, messages across sockets take %.1f to %.1f times as long as %s",
      found$least, found$most, "those within one, which platform.xml uses for all"
    )
  })
}

format_sockets <- function(summary, campaign) {
  times <- function(times_s) vapply(times_s, \(s) if (is.na(s)) "-" else format_seconds(s), "")
  c("One way, inside a node:", format_table(list(
    size = format_bytes(summary$size_bytes), `within a socket` = times(summary$within_s),
    `across sockets` = times(summary$across_s)
  )))
}
