# Words that several trials' sentences share.

PATH_WORDS <- c(between = "inter-node", inside = "intra-node")

name_sizes <- function(rows) {
  ifelse(rows$from_bytes == rows$to_bytes, format_bytes(rows$to_bytes), format_range(rows))
}
