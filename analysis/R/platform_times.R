# SMPI's formulas, forwards: what a configuration's text makes of each operation.

piece_above <- function(pieces, size_bytes) findInterval(size_bytes, pieces[, 1], left.open = TRUE)

smpi_overhead <- function(text, size_bytes) {
  pieces <- parse_pieces(text)
  piece <- pmax(piece_above(pieces, size_bytes), 1)
  pmax(pieces[piece, 2] + pieces[piece, 3] * size_bytes, 0)
}

smpi_factor <- function(text, size_bytes) {
  pieces <- parse_pieces(text)
  c(1, pieces[, 2])[piece_above(pieces, size_bytes + ENVELOPE_BYTES) + 1]
}

# A list by operation, like curve_times().
smpi_times <- function(config, link, size_bytes) {
  transfer <- link$latency_s * pmax(smpi_factor(config[["smpi/lat-factor"]], size_bytes), 0) +
    (size_bytes + ENVELOPE_BYTES) /
      (link$bandwidth_bytes_per_s * smpi_factor(config[["smpi/bw-factor"]], size_bytes))
  is_eager <- size_bytes < as.numeric(config[["smpi/async-small-thresh"]])
  blocks <- size_bytes >= as.numeric(config[["smpi/send-is-detached-thresh"]])
  send <- smpi_overhead(config[["smpi/os"]], size_bytes) * !blocks
  recv <- smpi_overhead(config[["smpi/or"]], size_bytes) * !blocks
  list(
    pingpong = send + transfer + recv,
    send = send + transfer * blocks,
    isend = smpi_overhead(config[["smpi/ois"]], size_bytes),
    recv = recv + transfer * !is_eager
  )
}
