# A curve is a data frame with a row for each piece. From `from_bytes` (included) up to the next
# piece, a message takes `intercept_s + slope_s_per_byte * size`. The first piece starts at 0.

new_curve <- function(from_bytes, intercept_s, slope_s_per_byte) {
  data.frame(from_bytes, intercept_s, slope_s_per_byte)
}

piece_at <- function(curve, size_bytes) findInterval(size_bytes, curve$from_bytes)

curve_time <- function(curve, size_bytes) {
  piece <- piece_at(curve, size_bytes)
  curve$intercept_s[piece] + curve$slope_s_per_byte[piece] * size_bytes
}

curve_breaks <- function(curve) curve$from_bytes[-1]

# Joins neighbours that lie on one line.
simplify_curve <- function(curve) {
  differs <- function(value) c(TRUE, abs(diff(value)) > 1e-7 * abs(value[-1]) + 1e-22)
  curve <- curve[differs(curve$intercept_s) | differs(curve$slope_s_per_byte), ]
  `rownames<-`(curve, NULL)
}

line_through <- function(ends, time_s) {
  slope <- if (ends[2] > ends[1]) diff(time_s) / diff(ends) else 0
  c(time_s[1] - slope * ends[1], slope)
}
