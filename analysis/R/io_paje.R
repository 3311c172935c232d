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

paje_time <- function(time_s) sprintf("%.9f", time_s)

paje_size <- function(table) format_whole(table$size_bytes %||% 0)

# Events name things by alias, so that no name can be mistaken for another thing's.
paje_alias <- function(prefix, names, known = unique(names)) {
  stopifnot(all(names %in% known))
  paste0(prefix, match(names, known), recycle0 = TRUE)
}

paje_colours <- function(count) {
  parts <- grDevices::col2rgb(rep_len(c(COLOURS[-1], COLOURS[1]), count)) / 255
  sprintf("\"%.2f %.2f %.2f\"", parts[1, ], parts[2, ], parts[3, ])
}

paje_events <- function(time_s, line) data.frame(time_s = time_s, line = line)

paje_states <- function(states, containers) {
  states <- states[order(states$container, states$start_s, states$end_s, method = "radix"), ]
  values <- unique(states$value)
  container <- paje_alias("c", states$container, containers)
  is_followed <- duplicated(container, fromLast = TRUE)
  end_s <- pmin(states$end_s, ifelse(is_followed, c(states$start_s[-1], Inf), Inf))
  push <- paje_lines(
    "PushState", paje_time(states$start_s), "S", container, paje_alias("s", states$value),
    paje_size(states)
  )
  pop <- paje_lines("PopState", paje_time(end_s), "S", container)
  list(
    types = c(paje_lines("DefineStateType", "S C State"), paje_lines(
      "DefineEntityValue", paje_alias("s", values), "S", paje_text(values),
      paje_colours(length(values))
    )),
    # In turns, so that the stable sort by time keeps each pop between its push and the next.
    events = paje_events(c(rbind(states$start_s, end_s)), c(rbind(push, pop)))
  )
}

paje_links <- function(links, containers) {
  types <- unique(links$type)
  middle <- paste(paje_alias("L", links$type), 0, paje_text(links$value))
  end <- function(event, time_s, container, ...) {
    alias <- paje_alias("c", container, containers)
    paje_events(time_s, paje_lines(event, paje_time(time_s), middle, alias, seq_along(alias), ...))
  }
  list(
    types = paje_lines("DefineLinkType", paje_alias("L", types), "0 C C", paje_text(types)),
    events = rbind(
      end("StartLink", links$start_s, links$from, paje_size(links)),
      end("EndLink", links$end_s, links$to)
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
    events = paje_events(variables$time_s, paje_lines(
      "SetVariable", paje_time(variables$time_s), paje_alias("V", variables$type),
      paje_alias("c", variables$container, containers), sprintf("%.15g", variables$value)
    ))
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
  events <- bind_rows(lapply(parts, `[[`, "events"))
  time_s <- as.numeric(events$time_s)
  stopifnot(is.finite(time_s), time_s >= 0)
  aliases <- paje_alias("c", containers)
  write_text(c(
    paje_header(), paje_lines("DefineContainerType", "C 0 Rank"),
    unlist(lapply(parts, `[[`, "types")),
    paje_lines("CreateContainer", 0, aliases, "C 0", paje_text(containers)),
    events$line[order(time_s, method = "radix")],
    paje_lines("DestroyContainer", paje_time(max(time_s, 0)), "C", aliases)
  ), path)
}
