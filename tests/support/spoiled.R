# Copies of a campaign's platform that are wrong on purpose. Each returns the copy's path.

spoil_platform <- function(campaign, spoil) {
  lines <- readLines(file.path(campaign, "platform.xml"))
  copy <- scratch("platform.xml")
  file.copy(file.path(campaign, "hostfile"), dirname(copy))
  spoiled <- spoil(lines)
  stopifnot(!identical(spoiled, lines))
  writeLines(spoiled, copy)
  copy
}

# Multiplies the first value of a table's pieces, for the sizes of one decade or of all.
scale_table <- function(lines, name, factor, decade = NULL) {
  line <- grep(sprintf('id="%s"', name), lines, fixed = TRUE)
  text <- sub('.*value="([^"]*)".*', "\\1", lines[line])
  pieces <- do.call(rbind, lapply(strsplit(strsplit(text, ";")[[1]], ":"), as.numeric))
  ends <- c(0, Inf)
  if (!is.null(decade)) {
    ends <- (10^(decade + 0:1) - 1 + 16 * endsWith(name, "factor")) * c(decade > 0, 1)
  }
  starts <- sort(unique(c(pieces[, 1], ends[is.finite(ends)])))
  values <- pieces[findInterval(starts, pieces[, 1]), -1, drop = FALSE]
  values[, 1] <- values[, 1] * ifelse(starts >= ends[1] & starts < ends[2], factor, 1)
  table <- paste0(sprintf("%.0f:", starts), apply(values, 1, paste, collapse = ":"), collapse = ";")
  replace(lines, line, sub(text, table, lines[line], fixed = TRUE))
}

with_half_the_bandwidth <- function(campaign, decade = NULL) {
  spoil_platform(campaign, function(lines) scale_table(lines, "smpi/bw-factor", 0.5, decade))
}

# The latency is all that does not grow with the size. The two overheads can hold most of it.
with_twice_the_latency <- function(campaign, decade,
                                   tables = c("smpi/lat-factor", "smpi/os", "smpi/or")) {
  spoil_platform(campaign, function(lines) {
    Reduce(function(lines, name) scale_table(lines, name, 2, decade), tables, lines)
  })
}
