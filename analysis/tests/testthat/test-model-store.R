line <- function(intercept_s) new_curve(0, intercept_s, 0.5)

# A model of format version 2 with every field that later moved, and a value of its own in each.
SECOND_FORMAT <- list(
  format_version = 2, hosts = c("a", "b"), range_bytes = c(1, 100),
  curves = Map(\(operation) line(0.5), OPERATIONS),
  sharing = list(
    flow_bytes_per_s = 1, duplex_gain = 2, staggered_gain = 3, chained_gain = 4, slip_chance = 5,
    mouse_queue_s = 6, mouse_slowdown = 7, progress = 0.25
  ),
  local = list(range_bytes = c(2, 50), pingpong = line(8)),
  costs = list(
    pair = list(busy_share = 9, exchange = line(10), clean = line(11), burst_bytes = 12),
    inside = list(
      progress = list(needs_receiver = FALSE, needs_sender = TRUE), sender_share = 13,
      next_send = line(14), next_recv = line(15), fresh = line(16), synchronous_from_bytes = 17,
      curves = list(pingpong = line(8), send = line(18), isend = line(19), recv = line(20))
    )
  ),
  fullnode = list(
    left_out = "2x4", copying = line(21), reducing = line(22), card_bytes_per_s = 23,
    card_messages_per_s = 24, memory = line(25), memory_bytes_per_s = 26, is_from_tables = TRUE
  ),
  collectives = list(held_out = 27)
)

MIGRATED <- list(
  sharing = list(
    flow_bytes_per_s = 1, duplex_gain = 2, nic_bytes_per_s = 23, nic_messages_per_s = 24,
    memory = line(25), memory_bytes_per_s = 26
  ),
  queues = list(
    staggered_gain = 3, chained_gain = 4, slip_chance = 5, mouse_queue_s = 6, mouse_slowdown = 7
  ),
  handshake = list(
    inside = list(needs_receiver = FALSE, needs_sender = TRUE), progress = 0.25,
    between = list(needs_receiver = TRUE, needs_sender = FALSE)
  ),
  processor = list(
    between = list(busy_share = 9, exchange = line(10)),
    inside = list(sender_share = 13, next_send = line(14), next_recv = line(15))
  ),
  freshness = list(between = list(clean = line(11)), inside = list(fresh = line(16))),
  bursts = list(bytes = 12),
  inside = list(
    range_bytes = c(2, 50), pingpong = line(8), send = line(18), isend = line(19), recv = line(20),
    synchronous_from_bytes = 17
  ),
  collectives = list(copying = line(21), reducing = line(22), held_out = 27),
  fullnode = list(left_out = "2x4", is_from_tables = TRUE)
)

test_that("a model of format version 2 loses no value, nor does a node type within it", {
  stored <- c(SECOND_FORMAT, list(machine = list(kinds = list(c = SECOND_FORMAT))))
  path <- withr::local_tempfile()
  jsonlite::write_json(stored, path, auto_unbox = TRUE)
  model <- load_model(path)
  expect_equal(unclass(model)[names(MIGRATED)], MIGRATED)
  expect_equal(model$machine$kinds$c[names(MIGRATED)], MIGRATED)
  expect_false(any(c("costs", "local") %in% names(model)))
  write_model(model, path)
  expect_equal(unclass(load_model(path))[names(MIGRATED)], MIGRATED)
})
