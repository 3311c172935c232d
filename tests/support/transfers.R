# Planted windows, progress, packing and buffers.

# Packing costs a time for each block and one for each byte, and twice that with wide gaps.
planted_delay_s <- function(shapes) {
  is_wide <- shapes$stride_bytes > 2 * shapes$block_bytes
  shapes$size_bytes * (20e-9 / shapes$block_bytes + 0.2e-9) * (1 + is_wide)
}

planted_shapes <- function() {
  shapes <- expand.grid(
    size_bytes = c(1e3, 1e7), block_bytes = c(8, 64, 1024), stride_bytes = c(2, 16)
  )
  shapes$stride_bytes <- shapes$stride_bytes * shapes$block_bytes
  data.frame(shapes, delay_s = planted_delay_s(shapes), work_s = 1.5 * planted_delay_s(shapes))
}

# Six times as costly; a share or a flag becomes 0.
spoiled_parameter <- function(value) {
  if (!is.data.frame(value)) {
    return(if (value > 0.5 && value <= 1) 0 else 6 * value)
  }
  costs <- !endsWith(names(value), "_bytes")
  replace(value, costs, 6 * value[costs])
}

delayedAssign("TRANSFERS", list(
  window = planted_path("between.window", list(
    put = planted_line(c(0, 30, 1.5)), get = planted_line(c(0, 36, 2)),
    accumulate = planted_line(c(0, 33, 3)), issue = planted_line(c(0, 12, 1.6)),
    serve = planted_line(c(0, 6, 0.6)), atomic_s = 41e-6, lock_s = 44e-6, fence_s = 17e-6,
    pscw_s = 26e-6, needs_target = 1, confirms = 1
  )),
  nonblocking = planted_path("between.nonblocking", list(
    progress_share = 0.8, allreduce = data.frame(from_bytes = 0, factor = 1.6),
    other = data.frame(from_bytes = 0, factor = 1.3)
  )),
  neighbourhood = list(between.neighbourhood.setup_s = 40e-6),
  packing = list(between.packing.shapes = planted_shapes()),
  buffered = list(between.buffered.copy = planted_line(c(0, 0, 0.25))),
  eager_buffer = list(between.eager_buffer.messages = 300, between.eager_buffer.bytes = 6e5)
))

with_transfers <- function(platform, transfers = TRANSFERS) {
  platform$mechanisms[names(transfers)] <- transfers
  platform
}

# Measured inside SimGrid, on one rank of each node.
planted_transfers_campaign <- function(platform, budget_s = 1e3) {
  only <- c("--budget", budget_s, "--max-size", "1MB")
  smpizoo:::simulate_campaign(platform, c("left", "right"), NULL, "transfers", options = only)
}

# What the other experiments find of a planted platform.
planted_model <- function(platform) {
  tables <- platform$mechanisms$curves
  names(tables) <- sub("^between[.]", "", names(tables))
  list(
    hosts = c("left", "right"), range_bytes = c(1, 1e6), curves = tables[smpizoo:::OPERATIONS],
    thresholds = tables[c("detached_from_bytes", "synchronous_from_bytes")],
    processor = list(between = list(busy_share = 1))
  )
}
