# Writes Paje traces, which pj_dump, ViTE and other viewers read.

PAJE_EVENTS <- list(
  DefineContainerType = c("Alias", "Type", "Name"),
  DefineStateType = c("Alias", "Type", "Name"),
  DefineVariableType = c("Alias", "Type", "Name", "Color"),
  DefineLinkType = c("Alias", "Type", "StartContainerType", "EndContainerType", "Name"),
  DefineEntityValue = c("Alias", "Type", "Name", "Color"),
  CreateContainer = c("Time", "Alias", "Type", "Container", "Name"),
  DestroyContainer = c("Time", "Type", "Name"),
  PushState = c("Time", "Type", "Container", "Value", "Size"),
  PopState = c("Time", "Type", "Container"),
  SetVariable = c("Time", "Type", "Container", "Value"),
  StartLink = c("Time", "Type", "Container", "Value", "StartContainer", "Key", "Size"),
  EndLink = c("Time", "Type", "Container", "Value", "EndContainer", "Key")
)

paje_header <- function() {
  unlist(Map(function(event, fields, code) {
    kinds <- c(Time = "date", Color = "color", Size = "double")[fields]
    kinds[fields == "Value" & event == "SetVariable"] <- "double"
    kinds[is.na(kinds)] <- "string"
    c(sprintf("%%EventDef Paje%s %d", event, code), paste("%", fields, kinds), "%EndEventDef")
  }, names(PAJE_EVENTS), PAJE_EVENTS, seq_along(PAJE_EVENTS)), use.names = FALSE)
}

paje_lines <- function(event, ...) paste(match(event, names(PAJE_EVENTS)), ..., recycle0 = TRUE)

# The format has no escapes.
paje_text <- function(text) sprintf("\"%s\"", gsub("[\"[:cntrl:]]", "'", text))

# Events name things by alias, so that no name can be mistaken for another thing's.
paje_alias <- function(prefix, names, known = unique(names)) {
  stopifnot(all(names %in% known))
  paste0(prefix, seq_along(known))[match(names, known)]
}

paje_colours <- function(count) {
  parts <- grDevices::col2rgb(rep_len(c(COLOURS[-1], COLOURS[1]), count)) / 255
  sprintf("\"%.2f %.2f %.2f\"", parts[1, ], parts[2, ], parts[3, ])
}

# Events stay columns until they are written: a string for each of a million lines is slow to make.
# The columns are in the order of the header's fields, and those that an event lacks are left blank.
paje_events <- function(event, time_s, type, container, value = NA_character_, end = NA_character_,
                        link = NA_integer_, size_bytes = NA_real_) {
  code <- match(event, names(PAJE_EVENTS))
  data.table::data.table(code, time_s, type, container, value, end, link, size_bytes)
}

paje_states <- function(states, containers) {
  turn <- order(states$container, states$start_s, states$end_s, method = "radix")
  states <- take_rows(states, turn)
  values <- unique(states$value)
  container <- paje_alias("c", states$container, containers)
  is_followed <- duplicated(container, fromLast = TRUE)
  end_s <- pmin(states$end_s, ifelse(is_followed, c(states$start_s[-1], Inf), Inf))
  # In turns, so that the stable sort by time keeps each pop between its push and the next.
  in_turns <- function(push, pop) c(rbind(push, pop))
  list(
    types = c(paje_lines("DefineStateType", "S C State"), paje_lines(
      "DefineEntityValue", paje_alias("s", values), "S", paje_text(values),
      paje_colours(length(values))
    )),
    events = paje_events(
      rep(c("PushState", "PopState"), nrow(states)), in_turns(states$start_s, end_s), "S",
      rep(container, each = 2), in_turns(paje_alias("s", states$value), NA),
      size_bytes = in_turns(states$size_bytes %||% numeric(nrow(states)), NA)
    )
  )
}

paje_links <- function(links, containers) {
  types <- unique(links$type)
  values <- unique(links$value)
  value <- paje_text(values)[match(links$value, values)]
  ends <- function(event, time_s, container, ...) {
    paje_events(
      event, time_s, paje_alias("L", links$type), "0", value,
      paje_alias("c", container, containers), seq_len(nrow(links)), ...
    )
  }
  list(
    types = paje_lines("DefineLinkType", paje_alias("L", types), "0 C C", paje_text(types)),
    events = rbind(
      ends("StartLink", links$start_s, links$from, links$size_bytes %||% 0),
      ends("EndLink", links$end_s, links$to)
    )
  )
}

paje_variables <- function(variables, containers) {
  types <- unique(variables$type)
  list(
    types = paje_lines(
      "DefineVariableType", paje_alias("V", types), "C", paje_text(types),
      paje_colours(length(types))
    ),
    events = paje_events(
      "SetVariable", variables$time_s, paje_alias("V", variables$type),
      paje_alias("c", variables$container, containers), sprintf("%.15g", variables$value)
    )
  )
}

# `containers` are names, such as "rank-0". The tables may be NULL, empty or in any order:
#   states     container, value, start_s, end_s[, size_bytes]
#   links      type, value, from, to, start_s, end_s[, size_bytes]
#   variables  container, type, time_s, value
# A container is in one state at a time: the next state's start ends the one before. Keep times
# near 0, since a double that counts from 1970 cannot hold nanoseconds.
write_paje <- function(path, containers, states = NULL, links = NULL, variables = NULL) {
  parts <- list(
    if (NROW(states)) paje_states(states, containers),
    if (NROW(links)) paje_links(links, containers),
    if (NROW(variables)) paje_variables(variables, containers)
  )
  definitions <- c(
    paje_header(), paje_lines("DefineContainerType", "C 0 Rank"),
    unlist(lapply(parts, `[[`, "types")),
    paje_lines("CreateContainer", 0, paje_alias("c", containers), "C 0", paje_text(containers))
  )
  timed <- lapply(parts, `[[`, "events")
  last_s <- max(0, unlist(lapply(timed, `[[`, "time_s")))
  ending <- paje_events("DestroyContainer", last_s, "C", paje_alias("c", containers))
  events <- data.table::setorderv(bind_rows(c(timed, list(ending))), "time_s")
  stopifnot(is.finite(events$time_s), events$time_s >= 0)
  events$time_s <- round(events$time_s, 9)
  write_atomically(path, function(draft) {
    writeLines(definitions, draft, useBytes = TRUE)
    data.table::fwrite(events, draft, append = TRUE, quote = FALSE, sep = " ", scipen = 20)
  })
}
