# The packets of a campaign's connection, from its own capture or from anyone's.

CAPTURE_PATTERN <- "[.](pcap|pcapng|cap)$"
OWN_CAPTURES <- c("ping.pcap", "captured.pcap")

SEQUENCE_SPAN <- 2^32

# How far `sequence` lies ahead of `reference`, across a wrap-around; negative if behind.
sequence_distance <- function(sequence, reference) {
  ahead <- sequence - reference
  ahead - SEQUENCE_SPAN * floor(ahead / SEQUENCE_SPAN + 0.5)
}

# A file that someone put into the campaign goes before ping's own, which it may replace.
find_capture <- function(folder) {
  names <- list.files(folder %||% character(), CAPTURE_PATTERN, ignore.case = TRUE)
  foreign <- file.path(folder, setdiff(names, OWN_CAPTURES))
  c(foreign[which.max(file.mtime(foreign))], file.path(folder, intersect(names, "ping.pcap")))[1]
}

# `tcpdump -i any` sees a packet once on a bond or bridge and again on its port. A retransmission
# has a new identifier.
drop_echoes <- function(packets) {
  keys <- packets[c("sequence", "identifier", "payload_bytes", "source_port")]
  is_echo <- data.table::rowidv(keys) > 1 & packets$identifier > 0
  if (any(is_echo)) take_rows(packets, !is_echo) else packets
}

# The packets that carry data between the two hosts, in time order. Warns of what it cannot read,
# and refuses if that leaves nothing.
read_packets <- function(path, metadata) {
  require_file(path)
  addresses <- metadata_list(metadata, "TCP-Addresses")
  if (length(addresses) != 2) {
    refuse("%s cannot be used: no single TCP connection carried this campaign's messages", path)
  }
  connection <- list(addresses, metadata_number(metadata, "Epoch-Seconds"))
  read <- tryCatch(.Call(C_read_packets, path.expand(path), connection), error = function(failure) {
    refuse("cannot read %s: %s", path, conditionMessage(failure))
  })
  rows <- which(read$packets$payload_bytes > 0)
  problems <- c(read$problem[nzchar(read$problem)], if (read$unreadable) {
    sprintf(
      "has %.0f of %.0f packets whose headers are cut, garbled or of an unknown link type %s",
      read$unreadable, read$records, "(tcpdump -s 128 keeps enough)"
    )
  })
  if (!length(rows)) {
    absence <- sprintf("holds no TCP data between %s and %s", addresses[1], addresses[2])
    refuse("%s %s", path, c(problems, absence)[1])
  }
  for (problem in problems) caution("%s %s; its readable packets are used", path, problem)
  drop_echoes(take_rows(read$packets, rows[order(read$packets$time_s[rows], method = "radix")]))
}

# Whether each packet goes from rank 0 to rank 1 on the connection that carries the messages.
is_on_carrier <- function(packets, metadata) {
  ports <- suppressWarnings(as.numeric(metadata_list(metadata, "TCP-Ports")))
  packets$is_outbound == 1 & packets$source_port %in% ports[1] &
    packets$destination_port %in% ports[2]
}

# With segmentation offload a capture shows one large packet where the wire carries several frames.
count_frames <- function(payload_bytes, metadata) {
  segment_bytes <- metadata_number(metadata, "TCP-Segment-Bytes", 0)
  if (segment_bytes > 0) ceiling(payload_bytes / segment_bytes) else rep(1, length(payload_bytes))
}
