# The page of `simulate --explain`. Its figures are HTML, so it needs no pandoc.

MOST_EXPLAINED_ROWS <- 8

# By which a later explanation knows the page that it may replace.
EXPLANATION_MARK <- "<!-- smpi-zoo explanation -->"

SHARE_LOOKS <- rbind(
  computing = c(title = "computing", colour = "#c9ced3"),
  imbalance = c("load imbalance", COLOURS[["orange"]]),
  serialisation = c("serialisation", COLOURS[["purple"]]),
  storage = c("storage", "#7a5c3e"),
  transfer = c("transfer", COLOURS[["blue"]]),
  latency = c("latency", COLOURS[["sky"]]),
  bandwidth = c("bandwidth", COLOURS[["blue"]]),
  uplink = c("oversubscribed uplinks", COLOURS[["red"]]),
  inside_latency = c("intra-node latency", "#8fd6bd"),
  inside_bandwidth = c("intra-node bandwidth", COLOURS[["green"]]),
  library = c("MPI's own work", "#555555")
)

paragraphs <- function(...) text_tags("p", as.character(c(...)))

paired_panels <- function(...) htmltools::div(class = "pair", lapply(list(...), htmltools::div))

# A bar of the `shares`, which are named as in SHARE_LOOKS and add up to 1.
share_bar <- function(shares) {
  shares <- shares[shares >= 5e-4]
  looks <- SHARE_LOOKS[names(shares), , drop = FALSE]
  htmltools::div(class = "bar", unname(Map(
    htmltools::span,
    style = sprintf("width: %.2f%%; background: %s", 100 * shares, looks[, "colour"]),
    title = paste(looks[, "title"], format_percent(shares))
  )))
}

share_legend <- function(names, values = NULL) {
  htmltools::div(class = "legend", lapply(seq_along(names), function(i) {
    swatch <- htmltools::tags$i(style = paste("background:", SHARE_LOOKS[names[i], "colour"]))
    htmltools::span(swatch, SHARE_LOOKS[names[i], "title"], text_tags("b", as.character(values[i])))
  }))
}

share_figure <- function(times_s) {
  shares <- times_s / max(sum(times_s), SHORTEST_TIME_S)
  is_shown <- shares >= 5e-4
  values <- sprintf("%s, %s", format_percent(shares), format_seconds(times_s))
  htmltools::tags$figure(share_bar(shares), share_legend(names(shares)[is_shown], values[is_shown]))
}

spent_times <- function(prediction) {
  c(computing = prediction$useful_s[["mean"]], lost_times(prediction))
}

longest_rows <- function(rows, by) {
  utils::head(rows[order(-by)[seq_len(sum(by > 0))], ], MOST_EXPLAINED_ROWS)
}

answer_part <- function(prediction) {
  main <- main_cause(prediction)
  efficiency <- prod(pop_efficiencies(prediction))
  grade <- if (efficiency >= EFFICIENT) "good" else if (efficiency >= 0.5) "usable" else "bad"
  list(
    htmltools::div(
      class = paste("verdict", grade), htmltools::p(text_tags("strong", say_cause(prediction))),
      paragraphs(CAUSE_WORDS[main$cause, "remedy"])
    ),
    numbers_tag(
      c(
        format_seconds(c(
          prediction$span_s, prediction$useful_s[["mean"]], prediction$waiting_s,
          prediction$transfer_s
        )),
        format_percent(efficiency)
      ),
      c(
        paste0("predicted (", paste(format_seconds(prediction$range_s), collapse = " to "), ")"),
        "computing, per rank", "waiting for other ranks", "transfer of messages",
        "parallel efficiency"
      )
    )
  )
}

efficiency_part <- function(prediction) {
  efficiencies <- pop_efficiencies(prediction)
  times <- format_seconds(c(prediction$useful_s, prediction$ideal_s, prediction$span_s))
  list(
    paragraphs(paste(
      "The run's time is the mean rank's computing, and three losses. Each loss has an efficiency,",
      "as the POP project defines it. An ideal network has no latency and unlimited bandwidth,",
      "also inside a node."
    )),
    share_figure(spent_times(prediction)),
    table_tag(left = c("efficiency", "is the ratio of"), list(
      efficiency = c("Load balance", "Serialisation", "Transfer", "Parallel"),
      value = format_percent(c(efficiencies, prod(efficiencies))),
      "is the ratio of" = c(
        sprintf("the mean rank's computing (%s) to the busiest rank's (%s)", times[1], times[2]),
        sprintf("the busiest rank's computing to the run on an ideal network (%s)", times[3]),
        sprintf("the run on an ideal network to the predicted run (%s)", times[4]),
        "the mean rank's computing to the predicted run: the product of the three"
      )
    ))
  )
}

explained_ranks <- function(prediction) {
  ranks <- prediction$explanation$ranks
  cbind(ranks, rank = seq_len(nrow(ranks)) - 1, host = prediction$placement)
}

path_part <- function(prediction) {
  explanation <- prediction$explanation
  share <- function(time_s) format_percent(time_s / max(explanation$span_s, SHORTEST_TIME_S))
  ranks <- explained_ranks(prediction)
  shown <- longest_rows(ranks, ranks$path_s)
  calls <- explanation$path$calls
  calls <- longest_rows(calls, calls$inside_s + calls$before_s)
  list(
    paragraphs(sprintf(
      paste(
        "The critical path is the longest chain of computing and messages, and only what shortens",
        "it shortens the run. It takes %s, and runs through %s of %s ranks."
      ),
      format_seconds(sum(prediction$path_s)), format_count(sum(ranks$path_s > 0)),
      format_count(nrow(ranks))
    )),
    share_figure(prediction$path_s),
    paired_panels(
      table_tag(left = "host", caption = "The ranks with most of the path.", list(
        rank = format_whole(shown$rank), host = shown$host, time = format_seconds(shown$path_s),
        "of the path" = share(shown$path_s)
      )),
      table_tag(caption = "The calls with most of the path.", list(
        call = calls$call, "in the call" = share(calls$inside_s),
        "computing before it" = share(calls$before_s)
      ))
    )
  )
}

timeline_part <- function(prediction, real) {
  explanation <- prediction$explanation
  timelines <- list(Simulated = explanation$timeline)
  is_traced <- !is.null(real) && has_spy_trace(real) && all(file.exists(spy_trace_files(real)))
  if (is_traced) timelines$Real <- trace_timeline(real, TIMELINES_BYTES / 2)
  list(
    paragraphs(if (!is.null(real) && !is_traced) {
      "The real run has no trace, so no timeline: spy on it again, with --trace."
    }),
    timeline_figure(timelines, prediction$placement, explanation$path)
  )
}

waiting_part <- function(prediction) {
  explanation <- prediction$explanation
  calls <- explanation$calls
  calls <- longest_rows(calls, calls$time_s)
  waiting_s <- pmin(calls$waiting_s, calls$time_s)
  ranks <- explained_ranks(prediction)
  awaited <- longest_rows(ranks, ranks$awaited_s)
  words <- list(unit = "s", rows = "waiting rank", columns = "awaited rank", verb = "waits for")
  list(
    paragraphs(paste(
      "Waiting is the time in MPI that an ideal network would leave. It is put down to the rank",
      "whose computing ended it, even where the message came by way of others."
    )),
    if (nrow(awaited)) {
      paired_panels(
        matrix_figure(
          explanation$pairs, "waiting_s", nrow(ranks), words,
          "A dark column is a rank that keeps many waiting."
        ),
        table_tag(left = "host", caption = "The ranks that keep others waiting longest.", list(
          rank = format_whole(awaited$rank), host = awaited$host,
          "others wait" = format_seconds(awaited$awaited_s),
          "of all waiting" = format_percent(awaited$awaited_s / sum(ranks$awaited_s))
        ))
      )
    } else {
      paragraphs("No rank would wait for another on an ideal network.")
    },
    table_tag(caption = "The longest calls, as means per rank.", list(
      call = rownames(calls), time = format_seconds(calls$time_s),
      waiting = format_seconds(waiting_s), transfer = format_seconds(calls$time_s - waiting_s)
    ))
  )
}

network_part <- function(prediction) {
  figures <- prediction$figures
  gain <- prediction$bandwidth_gain_s / max(prediction$span_s, SHORTEST_TIME_S)
  list(
    paragraphs(paste(
      if (!anyNA(figures)) {
        sprintf(
          "This network has a latency of %s and a bandwidth of %s.",
          format_seconds(figures[["latency"]]), format_rate(figures[["bandwidth"]])
        )
      },
      "These figures keep the order of the messages and their contention as simulated.",
      "To simulate another network in full, give --latency or --bandwidth."
    )),
    numbers_tag(
      c(format_tolerances(prediction), format_percent(gain)),
      c(
        sprintf("of latency costs %.0f%%", 100 * TOLERATED_COSTS), "gained by twice the bandwidth"
      )
    )
  )
}

# A link's token bucket lets a little more through for a while than its rate.
load_chart <- function(load) {
  steps <- sprintf("V%.0fH%d", 100 * (1 - pmin(load, 1)), seq_along(load))
  htmltools::tag("svg", list(
    class = "load", viewBox = sprintf("0 0 %d 100", length(load)), preserveAspectRatio = "none",
    htmltools::tag("path", list(d = paste0("M0 100", paste(steps, collapse = ""), "V100Z")))
  ))
}

links_table <- function(links, caption, span_s) {
  columns <- list(
    link = links$name, rate = format_rate(links$bytes_per_s),
    "mean load" = format_percent(links$mean_load), lapply(links$load, load_chart)
  )
  names(columns)[4] <- sprintf("load from 0 to 100%%, over the run's %s", format_seconds(span_s))
  htmltools::div(class = "charts", table_tag(columns, names(columns)[c(1, 4)], caption))
}

traffic_part <- function(prediction) {
  explanation <- prediction$explanation
  links <- explanation$links
  pairs <- explanation$pairs
  words <- list(unit = "B", rows = "sender", columns = "receiver", verb = "sends to")
  kinds <- paste("The busiest links", c("and NICs of single nodes.", "that several nodes share."))
  busiest <- longest_rows(pairs, pairs$bytes)
  group <- function(first) {
    last <- pmin(first + busiest$group_size, length(prediction$placement)) - 1
    ifelse(last > first, sprintf("%.0f to %.0f", first, last), format_whole(first))
  }
  list(
    paragraphs(sprintf(
      "The ranks send %s messages with %s in all, those of collectives included.%s",
      format_count(sum(pairs$messages)), format_bytes(sum(pairs$bytes)),
      if (is.null(links)) " None of these bytes crosses a link that messages share." else ""
    )),
    lapply(unique(links$is_uplink), function(kind) {
      links_table(links[links$is_uplink == kind, ], kinds[kind + 1], explanation$span_s)
    }),
    if (nrow(busiest)) {
      paired_panels(
        matrix_figure(
          pairs, "bytes", length(prediction$placement), words, "The bytes between the ranks."
        ),
        table_tag(left = NULL, caption = "The pairs that send most.", list(
          sender = group(busiest$rank), receiver = group(busiest$peer),
          messages = format_count(busiest$messages), bytes = format_bytes(busiest$bytes)
        ))
      )
    }
  )
}

doubts_part <- function(prediction, findings) {
  said <- c(
    if (!is.null(prediction$stepping)) {
      sprintf(
        "The totals are extrapolated to %s steps. The tables and the timeline show a run of %s.",
        format_count(prediction$stepping$steps), format_count(max(prediction$stepping$counts))
      )
    },
    say_beyond_campaign(prediction), say_grounds(prediction),
    if (prediction$computing$source == "timed") {
      "Noise in the timing of the computing shows as imbalance and serialisation: simulate again."
    },
    say_findings(findings)
  )
  if (length(said)) list_tag(said)
}

against_part <- function(against) {
  parts <- against$parts
  list(
    paragraphs(sprintf(
      "The real run took %s, so the prediction's error is %s.", format_seconds(against$real_s),
      format_signed_percent(against$error)
    )),
    table_tag(list(
      "mean per rank" = parts$part, predicted = format_seconds(parts$predicted_s),
      real = format_seconds(parts$real_s)
    ))
  )
}

# The parts for one prediction, by their headings.
explanation_parts <- function(prediction, findings, real = NULL, against = NULL) {
  Filter(length, list(
    "Where the time goes" = efficiency_part(prediction),
    "Critical path" = path_part(prediction),
    "Timeline" = timeline_part(prediction, real),
    "The real run" = if (!is.null(against)) against_part(against),
    "Who waits for whom" = waiting_part(prediction),
    "Another network" = network_part(prediction),
    "Links and traffic" = traffic_part(prediction),
    "What is uncertain" = doubts_part(prediction, findings)
  ))
}

# The lines of the page, in the style of the template. `parts` are named by their headings.
explanation_page <- function(title, subtitle, opening, parts) {
  tags <- htmltools::tags
  anchors <- gsub("[^a-z]+", "-", tolower(names(parts)))
  entry <- function(name, id) tags$li(tags$a(href = paste0("#", id), name))
  section <- function(name, id, part) tags$section(id = id, tags$h2(name), part)
  body <- htmltools::tagList(
    tags$nav(tags$ul(unname(Map(entry, names(parts), anchors)))),
    tags$main(
      text_tags("h1", title), text_tags("p", subtitle, class = "subtitle"), opening,
      unname(Map(section, names(parts), anchors, parts))
    ),
    drawing_tags()
  )
  template <- readLines(page_file("template.html"))
  head <- template[seq_len(match("</style>", template))]
  head[startsWith(head, "<title>")] <- as.character(tags$title(plain_text(title)))
  c(append(head, EXPLANATION_MARK, 1), "</head><body>", as.character(body), "</body></html>")
}

say_subject <- function(subject) {
  if (is.null(subject$log)) {
    paste(c(basename(subject$command[1]), subject$command[-1]), collapse = " ")
  } else {
    paste("The trace in", subject$log$anchor %||% subject$log$path)
  }
}

prediction_page <- function(prediction, subtitle, findings, real = NULL, against = NULL) {
  title <- sprintf(
    "Why it takes %s with %s", format_seconds(prediction$span_s),
    format_placement(prediction$placement)
  )
  parts <- explanation_parts(prediction, findings, real, against)
  explanation_page(title, subtitle, answer_part(prediction), parts)
}
