# Ping's findings in words.

PING_QUESTIONS <- c(
  trigger = "What triggers the real send?",
  bursts = "How many messages does the sender aggregate?",
  sends = "What does a send cost?",
  receives = "What does a receive cost?",
  latency = "What is the physical latency?",
  dependence = "Do the overheads depend on size and sleep, and do they agree with the zoo's?",
  time_line = "How do the two ranks lie on one time line?"
)

sentence <- function(...) paste0(paste(c(...), collapse = ""), ".")

format_share <- function(share) format_estimate(share, format_percent)

format_byte_count <- function(bytes) paste(format_whole(bytes), "B")

say_uneven_sends <- function(triggers) {
  uneven <- sprintf(
    "sends cost unevenly (%s of mice are cheap, and received beside the one before)",
    format_share(triggers$cheap_share)
  )
  if (is.null(triggers$counted_share)) {
    sentence("Unknown: ", uneven, ", but no timer, buffer or count of packets shows any merging")
  } else {
    sentence(
      "Nothing: ", uneven, ", but the count of packets shows that ",
      format_percent(triggers$counted_share), " were merged"
    )
  }
}

say_trigger <- function(findings) {
  triggers <- findings$triggers
  share <- format_share(triggers$aggregated_share)
  if (!is.null(triggers$cheap_share)) {
    return(say_uneven_sends(triggers))
  }
  if (!triggers$aggregates) {
    return(sentence(
      "Nothing: each message leaves at once (", share, " of mice travel with the one before)"
    ))
  }
  cause <- function(words, name, format) {
    seen <- findings$capture[[name]]
    if (is_known(triggers[[name]])) {
      paste0(
        sprintf(words, format_estimate(triggers[[name]], format)),
        if (is_known(seen)) sprintf(" (the packets say %s)", format(seen$value))
      )
    }
  }
  causes <- c(
    cause("a buffer of %s is full", "buffer_bytes", format_byte_count),
    cause("a timer of %s runs out", "timeout_s", format_seconds)
  )
  if (!length(causes)) {
    return(sentence(
      "The sender holds mice back (", share, " travel with the one before), but no fixed timer ",
      "or buffer size shows: the link or the receiver was busy, or the budget was too short"
    ))
  }
  sentence("The sender holds mice back until ", paste(causes, collapse = ", or until "))
}

say_bursts <- function(findings) {
  bursts <- findings$bursts
  agreement <- findings$capture$agreement
  sentence(
    "At ", format_cell(bursts$size_bytes, bursts$sleep_latencies),
    ", a coalesced group has a mean length of ",
    format_estimate(bursts$mean_messages, three_digits),
    if (bursts$typical_messages$value > 1) {
      c(", and the typical message travels in a group of ", bursts$typical_messages$value)
    } else {
      ", and the typical message travels alone"
    },
    if (is_known(agreement)) {
      c("; the packets agree on ", format_percent(agreement$value), " of neighbouring mice")
    }
  )
}

say_mode <- function(mode, what) {
  if (is_known(mode)) {
    sprintf(
      "%s %s and take %s (80%% from %s to %s)", format_percent(mode$share), what,
      format_estimate(mode), format_seconds(mode$p10), format_seconds(mode$p90)
    )
  }
}

say_sends <- function(findings) {
  modes <- c(
    say_mode(findings$sends$aggregated_s, "only add to a buffer"),
    say_mode(findings$sends$flush_s, "push data out")
  )
  sentence("Of the sends of mice, ", paste(modes, collapse = ", while "))
}

say_independence <- function(correlation) {
  if (isTRUE(abs(correlation$value) > max(correlation$error, 0.1))) {
    return("depend on each other")
  }
  if (isTRUE(abs(correlation$value) + correlation$error < 0.3)) {
    return("look independent")
  }
  "may depend on each other"
}

say_os_receives <- function(receives) {
  two_decimals <- function(value) sprintf("%.2f", value)
  correlation <- receives$correlation
  index <- receives$tail_index
  c(
    if (is_known(correlation)) {
      sprintf(
        "%s (serial correlation %s)", say_independence(correlation),
        format_estimate(correlation, two_decimals)
      )
    },
    if (is_known(index)) {
      sprintf(
        "have a %s tail (index %s, 1%% above %s)", if (index$value < 2) "heavy" else "light",
        format_estimate(index, three_digits), format_seconds(receives$os_p99_s)
      )
    },
    if (is_known(receives$quantum_s)) {
      paste("show a scheduling quantum of", format_estimate(receives$quantum_s))
    } else {
      "show no scheduling quantum"
    }
  )
}

say_receives <- function(findings) {
  receives <- findings$receives
  modes <- c(
    say_mode(receives$copy_s, "are a memory copy"),
    say_mode(receives$os_s, "wait for the OS or the transport")
  )
  if (!length(modes)) {
    return("Every receive waited for the sender's timer, so none shows its own cost.")
  }
  sentence(
    "Of the receives of mice, ", paste(modes, collapse = ", while "),
    if (is_known(receives$os_s)) c("; those that wait ", join_words(say_os_receives(receives)))
  )
}

join_words <- function(words) {
  last <- length(words)
  if (last < 2) words else paste(paste(words[-last], collapse = ", "), "and", words[last])
}

say_latency <- function(findings) {
  latency <- findings$physical_latency
  sentence(
    "The smallest one-way time is ", format_seconds(latency$one_way_s$value),
    " if both directions are alike (the clocks alone allow +/- ",
    format_seconds(latency$one_way_s$error), "), beside ", format_estimate(latency$pingpong_s),
    " for half of the fastest empty ping-pong"
  )
}

# `words` has an entry for each verdict of judge_ratio.
say_ratios <- function(ratios, words) {
  if (!length(ratios)) {
    return(NULL)
  }
  factors <- vapply(ratios, function(ratio) {
    size <- if (!is.null(ratio$size_bytes)) paste(" at", format_bytes(ratio$size_bytes))
    paste0(format_factor(ratio), size)
  }, "")
  verdict <- intersect(c("different", "unsure", "alike"), vapply(ratios, judge_ratio, ""))[1]
  sprintf("%s (%s)", words[[verdict]], paste(names(ratios), factors, collapse = ", "))
}

say_dependence <- function(findings) {
  ratios <- findings$ratios
  changes <- function(what) {
    verbs <- c(different = "change", unsure = "may change", alike = "hardly change")
    stats::setNames(paste(verbs, what), names(verbs))
  }
  parts <- c(
    say_ratios(ratios$by_size, changes("from the smallest size to the largest")),
    say_ratios(ratios$by_sleep, changes("from the shortest sleep to the longest")),
    say_ratios(ratios$against_zoo, c(
      different = "differ from the zoo's", unsure = "may differ from the zoo's",
      alike = "agree with the zoo's"
    ))
  )
  if (!length(parts)) {
    return("There are too few sizes, sleeps or samples to compare.")
  }
  sentence(
    "The overheads ", join_words(parts),
    if (!length(ratios$against_zoo)) "; the campaign has no zoo at these sizes to compare with"
  )
}

format_offset <- function(offset_s, bound_s) {
  if (abs(offset_s) <= bound_s) {
    return(paste("within", format_seconds(abs(offset_s) + bound_s), "of"))
  }
  decimals <- as.integer(clamp(-floor(log10(bound_s)), 0, 9))
  sprintf("%+.*f s +/- %s from", decimals, offset_s, format_seconds(bound_s))
}

say_clock <- function(findings) {
  clock <- findings$clock
  sentence(
    "The receiver's clock is ", format_offset(clock$offset_s, clock$bound_s), " the sender's, ",
    if (clock$is_steady) {
      sprintf("and drifts by %+.2f +/- %.2f ppm", 1e6 * clock$drift, 1e6 * clock$drift_bound)
    } else {
      c(
        "and does not run steadily, so each series is aligned by itself, within ",
        format_seconds(clock$alignment_bound_s)
      )
    }
  )
}

ping_sentences <- function(findings) {
  sayers <- list(
    say_trigger, say_bursts, say_sends, say_receives, say_latency, say_dependence, say_clock
  )
  vapply(sayers, function(say) say(findings), "")
}

say_capture <- function(findings) {
  capture <- findings$capture
  if (is.null(capture)) {
    return(sentence("No packet capture: ", findings$capture_absence))
  }
  sentence(
    sprintf(
      "%s holds %d of %d series whole, in %d packets with %d retransmissions", capture$file,
      capture$series, capture$expected_series, capture$packets, capture$retransmissions
    ),
    format_drops(capture$drops),
    if (!capture$is_same_clock) "; its clock is not the sender's, so delays are left out",
    if (!is.null(findings$capture_cost)) {
      c(
        ". Ping's own capture changed round trips by ", format_factor(findings$capture_cost),
        ", so overheads come from the series without it"
      )
    }
  )
}

format_ping_summary <- function(summary) {
  cell <- function(values, format) ifelse(is.na(values), "-", format(values))
  columns <- list(
    size = format_bytes(summary$size_bytes), sleep = format_latencies(summary$sleep_latencies),
    messages = format_whole(summary$messages), bursts = format_whole(summary$bursts),
    packets = cell(summary$packets, format_whole),
    "packets/message" = cell(summary$packets / summary$messages, three_digits),
    "wire/message" = cell(summary$wire_bytes / summary$messages, format_bytes),
    "call to packet" = cell(summary$call_to_packet_s, format_seconds)
  )
  format_table(Filter(function(cells) any(cells != "-"), columns), left = "sleep")
}

format_ping <- function(ping) {
  findings <- ping$findings
  answers <- ping_sentences(findings)
  c(
    sprintf(
      "Ping: %d messages in %d series; one latency is %s", findings$messages, findings$series,
      format_seconds(findings$latency_s)
    ),
    format_ping_summary(ping$summary),
    format_paragraph(c(
      if (findings$missing_cells > 0) {
        sprintf("%d pairs of S and T found no time: raise --budget.", findings$missing_cells)
      },
      if (findings$shares_a_core) "Both ranks ran on one core, so these times are the scheduler's.",
      paste0(1:6, ". ", PING_QUESTIONS[1:6], " ", answers[1:6]), answers[7], say_capture(findings),
      "Wrote ping-summary.csv, ping.json, the ping-*.paje traces and ping-time-line.png."
    ))
  )
}
