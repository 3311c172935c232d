# What the packets of the captured pass show.

format_captured_pass <- function(pass) {
  edge <- pass$handshake
  handshakes <- if (!is.na(edge$from_bytes)) {
    sprintf(
      "A rendezvous handshake precedes the data from %s bytes%s.", format_whole(edge$from_bytes),
      if (is.na(edge$none_to_bytes)) "" else sprintf(", and none up to %.0f", edge$none_to_bytes)
    )
  } else if (!is.na(edge$none_to_bytes)) {
    sprintf("No rendezvous handshake was seen, up to %s bytes.", format_whole(edge$none_to_bytes))
  }
  paste(c(
    sprintf(
      "The captured pass holds %d packets with data, of which %d are retransmissions%s.",
      pass$packets, pass$retransmissions, format_drops(pass$drops)
    ),
    handshakes,
    if (!is.na(pass$cost$ratio)) {
      sprintf(
        "Capturing changed the ping-pong's time by %s; captured samples are not fitted.",
        format_factor(pass$cost)
      )
    }
  ), collapse = " ")
}

format_drops <- function(drops) if (is.na(drops)) "" else sprintf("; %.0f were dropped", drops)
