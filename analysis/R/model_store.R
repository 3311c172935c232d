MODEL_FORMAT <- 3

# A field that feeds a mechanism has that mechanism's name. These have a part for each path:
# `between` nodes (the zoo's two ranks, wherever they ran) and `inside` one.
PATH_FEATURES <- c(
  "handshake", "processor", "freshness", "window", "nonblocking", "neighbourhood", "packing",
  "buffered", "eager_buffer"
)

new_model <- function(fields) {
  fields <- Filter(Negate(is.null), fields)
  structure(c(list(format_version = MODEL_FORMAT), fields), class = "smpizoo_model")
}

# The model before any what-if: see what_if().
as_measured <- function(model) model[["what_if"]]$measured %||% model

is_one_node <- function(model) model$hosts[1] == model$hosts[2]

# JSON has no Inf: a threshold that no size reaches is null.
write_model <- function(model, path) {
  model <- unclass(model)
  model$format_version <- MODEL_FORMAT
  model$hosts <- I(model$hosts)
  # Format version 1 stored these words, which follow from the rest.
  model$caveats <- NULL
  for (name in intersect(c("precision", "steadiness"), names(model))) {
    model[[name]]$sentences <- NULL
  }
  json <- jsonlite::toJSON(model, auto_unbox = TRUE, digits = I(10), na = "null", pretty = TRUE)
  write_text(json, path)
}

with_endless_thresholds <- function(model) {
  for (name in c("detached_from_bytes", "synchronous_from_bytes")) {
    model$thresholds[[name]] <- model$thresholds[[name]] %||% Inf
  }
  model
}

# Up to format version 2, the fields had the names of the experiments.
with_named_features <- function(model) {
  part <- function(from, names) from[intersect(names, names(from))]
  queues <- c("staggered_gain", "chained_gain", "slip_chance", "mouse_queue_s", "mouse_slowdown")
  processor <- c("busy_share", "sender_share", "next_send", "next_recv", "exchange")
  jumbo <- model$sharing
  full <- model$fullnode
  if (length(full)) names(full) <- sub("^card_", "nic_", names(full))
  paths <- list(between = model$costs$pair, inside = model$costs$inside)
  by_path <- function(...) Filter(length, lapply(paths, ...))
  handshake <- c(
    by_path(`[[`, "progress"), part(jumbo, "progress"),
    if (length(jumbo$progress)) {
      list(between = list(needs_receiver = jumbo$progress < 0.5, needs_sender = FALSE))
    }
  )
  inside <- c(
    model$local, paths$inside$curves, part(paths$inside, "synchronous_from_bytes"),
    if (length(paths$inside)) model["range_bytes"]
  )
  fields <- list(
    sharing = c(
      jumbo[setdiff(names(jumbo), c(queues, "progress"))], full[grep("^(nic|memory)", names(full))]
    ),
    queues = part(jumbo, queues), handshake = handshake[!duplicated(names(handshake))],
    processor = by_path(part, processor),
    freshness = by_path(part, c("clean", "fresh")),
    bursts = Filter(length, list(bytes = paths$between$burst_bytes)),
    inside = inside[!duplicated(names(inside))],
    collectives = c(part(full, c("copying", "reducing")), model$collectives),
    fullnode = part(full, c("layouts", "left_out", "is_from_tables"))
  )
  c(model[setdiff(names(model), c(names(fields), "costs", "local"))], Filter(length, fields))
}

is_sound_curve <- function(curve) {
  columns <- names(new_curve(0, 0, 0))
  is.data.frame(curve) && all(columns %in% names(curve)) &&
    all(is.finite(unlist(curve[columns]))) && identical(curve$from_bytes[1] + 0, 0) &&
    !is.unsorted(curve$from_bytes, strictly = TRUE)
}

load_model <- function(path) {
  finish_writing(path)
  if (dir.exists(path)) path <- file.path(path, "model.json")
  if (!file.exists(path)) refuse("%s is missing: run `smpi-zoo fit` first", path)
  require_file(path)
  model <- tryCatch(jsonlite::read_json(path, simplifyVector = TRUE), error = function(condition) {
    cause <- sub("\n.*", "", conditionMessage(condition), useBytes = TRUE)
    refuse("%s is garbled or cut: %s", path, excerpt(cause))
  })
  if (!is.list(model) || !is.numeric(model$format_version)) {
    refuse("%s is no model of smpi-zoo: it has no format_version", path)
  }
  if (model$format_version > MODEL_FORMAT) {
    refuse(
      "%s has format version %g, and this smpi-zoo reads up to %d: upgrade smpi-zoo", path,
      model$format_version, MODEL_FORMAT
    )
  }
  if (!all(vapply(OPERATIONS, function(name) is_sound_curve(model$curves[[name]]), TRUE))) {
    refuse("%s is garbled: each operation needs pieces, in order, from 0 bytes", path)
  }
  migrate <- if (model$format_version < 3) with_named_features else identity
  restore <- function(model) with_endless_thresholds(migrate(model))
  model <- restore(model)
  if (length(model$machine$kinds)) model$machine$kinds <- lapply(model$machine$kinds, restore)
  model$findings <- if (model$format_version < 2) {
    as.list(finding_per_row("stored_caveat", "doubt", data.frame(text = unlist(model$caveats))))
  } else {
    stored_findings(path)
  }
  structure(model, class = "smpizoo_model")
}
