# How the overheads vary with the size and the sleep, and how they stand to the zoo's.

ZOO_OVERHEADS <- c(send = "send", "late receive" = "recv", "one way" = "pingpong")

overhead_group <- function(source, overhead, size_bytes, sleep_latencies, time_s, start_s) {
  group <- data.frame(source, overhead, size_bytes, sleep_latencies)
  group$times <- list(data.frame(time_s, start_s)[!is.na(time_s), ])
  group
}

ping_overhead_groups <- function(samples) {
  cells <- samples$cells
  messages <- samples$messages
  messages$os_s <- ifelse(messages$is_copy, NA, messages$recv_s)
  group <- function(overhead, column, rows, size_bytes, sleep_latencies) {
    rows <- undisturbed(samples, rows)
    start_s <- series_start_s(samples)[messages$series[rows]]
    overhead_group("ping", overhead, size_bytes, sleep_latencies, messages[[column]][rows], start_s)
  }
  by_cell <- function(overhead, column) {
    Map(group, overhead, column, cells$rows, cells$size_bytes, cells$sleep_latencies)
  }
  is_late <- messages$is_late & messages$position %% 2 == 0 &
    (samples$series$kind == "late")[messages$series]
  c(
    by_cell("send", "send_s"), by_cell("OS receive", "os_s"), by_cell("one way", "one_way_s"),
    lapply(unique(cells$size_bytes), function(size) {
      group("late receive", "recv_s", which(is_late & messages$size_bytes == size), size, NA)
    })
  )
}

zoo_overhead_groups <- function(campaign, sizes) {
  zoo <- campaign[["zoo"]]
  unlist(recursive = FALSE, lapply(sizes, function(size) {
    near <- which(abs(zoo$size_bytes - size) <= max(size / 5, 2))
    Map(function(overhead, operation) {
      rows <- near[zoo$operation[near] == operation]
      overhead_group("zoo", overhead, size, NA, sample_times(campaign, rows), zoo$start_s[rows])
    }, names(ZOO_OVERHEADS), ZOO_OVERHEADS)
  }))
}

# A row for each source, overhead, size and sleep that has enough `times`.
overhead_groups <- function(samples, campaign) {
  sizes <- unique(samples$cells$size_bytes)
  zoo <- if (NROW(campaign[["zoo"]])) zoo_overhead_groups(campaign, sizes)
  groups <- do.call(rbind, unname(c(ping_overhead_groups(samples), zoo)))
  groups[vapply(groups$times, nrow, 1) >= FEWEST_FOR_MEAN, ]
}

tabulate_overheads <- function(groups) {
  medians <- lapply(groups$times, function(times) estimate(times$time_s, times$start_s))
  data.frame(
    groups[names(groups) != "times"],
    median_s = vapply(medians, `[[`, 1, "value"), error_s = vapply(medians, `[[`, 1, "error"),
    row.names = NULL
  )
}

last_over_first <- function(groups) {
  if (nrow(groups) > 1) paired_ratio(groups$times[[nrow(groups)]], groups$times[[1]])
}

# At the size where the two lie furthest apart.
against_zoo <- function(ping, zoo) {
  sizes <- intersect(ping$size_bytes, zoo$size_bytes)
  ratios <- lapply(sizes, function(size) {
    times <- function(groups) groups$times[[match(size, groups$size_bytes)]]
    c(paired_ratio(times(ping), times(zoo)), size_bytes = size)
  })
  if (length(ratios)) ratios[[which.max(abs(log(vapply(ratios, `[[`, 1, "ratio"))))]]
}

# The zoo sends one message at a time, so the longest sleep is what resembles it.
compare_overheads <- function(groups, cells) {
  ping <- groups[groups$source == "ping", ]
  lone <- ping[ping$sleep_latencies %in% c(NA, max(cells$sleep_latencies)), ]
  each <- function(overheads, among, compare) {
    Filter(length, sapply(overheads, simplify = FALSE, function(overhead) {
      compare(among[among$overhead == overhead, ])
    }))
  }
  list(
    by_size = each(c("send", "late receive"), lone, last_over_first),
    by_sleep = each(
      c("send", "OS receive"), ping[ping$size_bytes == min(cells$size_bytes), ], last_over_first
    ),
    against_zoo = each(names(ZOO_OVERHEADS), lone, function(own) {
      against_zoo(own, groups[groups$source == "zoo" & groups$overhead %in% own$overhead, ])
    })
  )
}
