# Rows of data frames.

bind_rows <- function(frames) data.table::setDF(data.table::rbindlist(frames))

take_rows <- function(table, rows) data.table::setDF(lapply(table, `[`, rows))

thin_rows <- function(rows, most) {
  rows[unique(round(seq(1, nrow(rows), length.out = min(most, nrow(rows))))), ]
}
