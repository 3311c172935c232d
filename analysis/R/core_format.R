three_digits <- function(value) {
  trimws(formatC(signif(value, 3), format = "fg", digits = 3, decimal.mark = "."))
}

format_scaled <- function(value, scales, units) {
  index <- pmax(findInterval(abs(signif(value, 3)), scales), 1)
  paste(three_digits(value / scales[index]), units[index])
}

format_seconds <- function(seconds) {
  format_scaled(seconds, 10^c(-9, -6, -3, 0), c("ns", "us", "ms", "s"))
}

format_bytes <- function(bytes) format_scaled(bytes, 1000^(0:4), c("B", "kB", "MB", "GB", "TB"))

format_size_range <- function(from_bytes, to_bytes) {
  from <- format_bytes(from_bytes)
  to <- format_bytes(to_bytes)
  ifelse(from == to, from, paste(from, "to", to))
}

format_range <- function(rows) format_size_range(rows$from_bytes, rows$to_bytes)

format_rate <- function(bytes_per_s) paste0(format_bytes(bytes_per_s), "/s")

format_percent <- function(ratio) {
  percent <- sprintf("%.*f%%", as.integer(!(abs(ratio) > 1) %in% TRUE), 100 * ratio)
  ifelse(is.na(ratio), "-", ifelse(ratio >= 10, ">999%", percent))
}

format_signed_percent <- function(ratio) {
  paste0(ifelse(ratio > 0 & ratio < 10 & !is.na(ratio), "+", ""), format_percent(ratio))
}

# Plain digits: SimGrid reads R's usual 1e+05 as 1.
format_whole <- function(value) sprintf("%.0f", value)

# Lines of a table. Columns named in `left` are flush left, the others flush right.
format_table <- function(columns, left = names(columns)[1]) {
  padded <- Map(function(name, cells) {
    format(c(name, as.character(cells)), justify = if (name %in% left) "left" else "right")
  }, names(columns), columns)
  trimws(paste0("  ", do.call(paste, c(unname(padded), sep = "  "))), "right")
}

format_paragraph <- function(text, indent = 2) {
  unlist(lapply(text, strwrap, width = 98, indent = indent, exdent = indent + 2))
}

shell_word <- function(text) {
  if (grepl("^[A-Za-z0-9_./][A-Za-z0-9_./+-]*$", text)) text else shQuote(text)
}

list_some <- function(words, most = 6) {
  more <- length(words) - most
  paste(c(utils::head(words, most), if (more > 0) sprintf("and %d more", more)), collapse = ", ")
}

# A command answers in one screen.
SCREEN_LINES <- 40

within_lines <- function(lines, most) {
  if (length(lines) <= most) {
    return(lines)
  }
  shown <- lines[seq_len(most - 1)]
  c(shown, sprintf("  (%d more lines; --verbose has all)", length(lines) - length(shown)))
}

format_count <- function(count) formatC(count, format = "f", digits = 0, big.mark = ",")

shortened <- function(items, most) {
  more <- length(items) - most
  c(utils::head(items, most), if (more > 0) sprintf("and %d more", more))
}
