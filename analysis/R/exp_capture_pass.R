# The captured pass of the zoo and of jumbo: packets, handshakes and retransmissions by size.

# A step back by more than any TCP window is the far side of a hole between two turns.
LARGEST_WINDOW_BYTES <- 2^27

mark_retransmissions <- function(packets) {
  flow <- packets$source_port * 2^16 + packets$destination_port
  is_repeat <- logical(nrow(packets))
  for (rows in lapply(unique(flow), function(one) which(flow == one))) {
    sequence <- packets$sequence[rows]
    step <- sequence_distance(sequence, previous(sequence, sequence[1]))
    from <- cumsum(step + SEQUENCE_SPAN * (step < -LARGEST_WINDOW_BYTES))
    is_repeat[rows] <- from < previous(cummax(from + packets$payload_bytes[rows]), 0)
  }
  is_repeat
}

# A receiver that answers before it has all the bytes was asked first: a rendezvous. NA where the
# capture lacks some of the message.
count_in_windows <- function(windows, packets) {
  before <- function(time_s) findInterval(time_s, packets$time_s) + 1
  between <- function(values, from, to) {
    total <- c(0, cumsum(values))
    total[to] - total[from]
  }
  from <- before(windows$start_s)
  to <- before(windows$start_s + windows$duration_s)
  sent_bytes <- packets$payload_bytes * packets$is_outbound * !packets$is_retransmission
  answers <- c(which(packets$is_outbound == 0), nrow(packets) + 1)
  answer <- pmin(answers[findInterval(from - 1, answers) + 1], to)
  is_whole <- between(sent_bytes, from, to) >= windows$size_bytes
  is_pingpong <- windows$traffic %in% c("pingpong", "mice", "cats")
  cbind(
    windows,
    packets = to - from, frames = between(packets$frames, from, to),
    retransmissions = between(packets$is_retransmission, from, to),
    has_handshake = ifelse(
      is_whole & is_pingpong, between(sent_bytes, from, answer) < windows$size_bytes, NA
    )
  )
}

# Only samples that enclose their packets: of the zoo's operations, the ping-pong.
pass_windows <- function(folder) {
  read <- function(name, columns) {
    if (file.exists(file.path(folder, paste0(name, ".meta")))) {
      columns <- c(columns, size_bytes = "size", start_s = "number", duration_s = "seconds")
      metadata <- read_metadata(file.path(folder, paste0(name, ".meta")))
      read_campaign_table(folder, name, columns, metadata)
    }
  }
  windows <- function(experiment, table, traffic, rows) {
    data.frame(
      experiment = rep(experiment, sum(rows)), traffic = as.character(traffic[rows]),
      table[rows, c("size_bytes", "start_s", "duration_s")]
    )
  }
  zoo <- read("zoo", list(operation = OPERATIONS))
  jumbo <- read("jumbo", list(traffic = JUMBO_TRAFFIC, source = "size", destination = "size"))
  rbind(
    if (NROW(zoo)) windows("zoo", zoo, zoo$operation, zoo$operation == "pingpong"),
    if (NROW(jumbo)) {
      windows("jumbo", jumbo, jumbo$traffic, jumbo$source == 0 & jumbo$destination == 1)
    }
  )
}

# The two neighbouring sizes that best part the samples without a handshake from those with one.
handshake_edge <- function(counted) {
  zoo <- counted[counted$experiment == "zoo" & !is.na(counted$has_handshake), ]
  zoo <- zoo[order(zoo$size_bytes), ]
  below <- which.min(c(0, cumsum(2 * zoo$has_handshake - 1))) - 1
  list(
    none_to_bytes = if (below > 0) zoo$size_bytes[below] else NA,
    from_bytes = zoo$size_bytes[below + 1]
  )
}

size_bin_of <- function(size_bytes) ifelse(size_bytes > 0, 2^floor(log2(size_bytes)), 0)

summarise_pass <- function(counted, campaign) {
  plain <- campaign$zoo[campaign$zoo$operation == "pingpong", ]
  plain_s <- if (NROW(plain)) tapply(plain$duration_s, size_bin_of(plain$size_bytes), median)
  counted$from_bytes <- size_bin_of(counted$size_bytes)
  groups <- split(counted, counted[c("from_bytes", "traffic", "experiment")], drop = TRUE)
  bind_rows(lapply(groups, function(group) {
    uncaptured_s <- if (group$experiment[1] == "zoo") plain_s[as.character(group$from_bytes[1])]
    data.frame(
      group[1, c("experiment", "traffic", "from_bytes")],
      samples = nrow(group), as.list(colSums(group[c("packets", "frames", "retransmissions")])),
      handshakes = if (all(is.na(group$has_handshake))) NA else sum(group$has_handshake %in% TRUE),
      slowdown = signif(median(group$duration_s) / unname(c(uncaptured_s, NA)[1]), 4)
    )
  }))
}

# NULL unless the campaign has a captured pass.
analyse_captured_pass <- function(campaign) {
  folder <- file.path(campaign$path, "captured")
  if (!isTRUE(dir.exists(folder))) {
    return(NULL)
  }
  metadata <- read_metadata(file.path(campaign$path, "captured.meta"))
  windows <- pass_windows(folder)
  if (!NROW(windows)) refuse("%s holds no sample: raise --budget", folder)
  packets <- read_packets(file.path(campaign$path, "captured.pcap"), metadata)
  packets$time_s <- packets$time_s - metadata_number(metadata, "Wall-Offset-Seconds")
  # Between two ranks of one host, only the ports tell the directions apart.
  if (anyDuplicated(metadata_list(metadata, "TCP-Addresses"))) {
    packets$is_outbound <- as.numeric(is_on_carrier(packets, metadata))
  }
  packets$is_retransmission <- mark_retransmissions(packets)
  packets$frames <- count_frames(packets$payload_bytes, metadata)
  counted <- count_in_windows(windows, packets)
  summary <- summarise_pass(counted, campaign)
  list(
    summary = summary, handshake = handshake_edge(counted), packets = nrow(packets),
    retransmissions = sum(packets$is_retransmission),
    drops = metadata_number(metadata, "Capture-Drops", NA),
    cost = estimate_ratio(summary$slowdown)[c("ratio", "low", "high")]
  )
}

usable_captured_pass <- function(campaign) {
  or_caution(analyse_captured_pass(campaign), "the captured pass is left out")
}

captured_experiment <- function() {
  list(
    summarise = usable_captured_pass,
    write = function(pass, campaign, folder) {
      write_table(pass$summary, file.path(folder, "captured-summary.csv"))
    },
    derived = "captured-summary.csv"
  )
}
