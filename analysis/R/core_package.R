#' @keywords internal
#' @useDynLib smpizoo, .registration = TRUE, .fixes = "C_"
#' @importFrom stats median quantile predict coef
"_PACKAGE"

OPERATIONS <- c("pingpong", "send", "isend", "recv")

# SMPI adds these to every message.
ENVELOPE_BYTES <- 16

MOST_NODES <- 16384

# SimGrid keeps its thresholds in a C int.
LARGEST_THRESHOLD <- 2^31 - 1

`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value

clamp <- function(value, lowest, highest) pmin(pmax(value, lowest), highest)

# Whole sizes, evenly spaced on the log scale, with both ends.
log_grid <- function(from_bytes, to_bytes, per_decade) {
  ends <- log10(pmax(c(from_bytes, to_bytes), 1))
  inner <- round(10^seq(ends[1], ends[2], length.out = 2 + ceiling(diff(ends) * per_decade)))
  unique(c(from_bytes, inner, to_bytes))
}

decade_of <- function(size_bytes) as.integer(floor(log10(pmax(size_bytes, 1))))

prefixed <- function(prefix, tables) {
  tables <- Filter(length, tables)
  if (length(tables)) stats::setNames(tables, paste0(prefix, ".", names(tables)))
}
