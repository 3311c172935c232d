# An expert's pinned and forbidden breakpoints, as a data frame of kind, operation, from_bytes and
# to_bytes.

# A break that is barred from one size alone would move by a byte.
FORBIDDEN_REACH <- 1.1

constraint_row <- function(kind, operation, ends) {
  is_sound <- is.numeric(ends) && length(ends) %in% 1:2 && all(is.finite(ends)) &&
    all(ends >= 0 & ends == floor(ends)) && !is.unsorted(ends)
  if (!is_sound) {
    refuse_usage(
      "%s takes whole sizes%s, not '%s'", kind,
      if (kind == "forbid") ", or ranges from the smaller size to the larger" else "",
      excerpt(toString(ends))
    )
  }
  if (!operation %in% c("", OPERATIONS)) {
    refuse_usage(
      "%s: '%s' is no operation; choose from %s", kind, excerpt(operation), toString(OPERATIONS)
    )
  }
  if (kind == "forbid" && length(ends) == 1) ends <- round(ends * FORBIDDEN_REACH^c(-1, 1))
  data.frame(
    kind,
    operation = if (nzchar(operation)) operation else OPERATIONS,
    from_bytes = as.numeric(ends[1]), to_bytes = as.numeric(max(ends))
  )
}

# NULL if there are none.
read_constraints <- function(pin, forbid) {
  operations <- function(entries) names(entries) %||% character(length(entries))
  pin_rows <- function(operation, sizes) Map(constraint_row, "pin", operation, sizes)
  rows <- c(
    unlist(Map(pin_rows, operations(pin), pin), recursive = FALSE),
    Map(constraint_row, "forbid", operations(forbid), forbid)
  )
  if (length(rows)) unique(bind_rows(rows))
}

# Adds to the `hints` of segment_curve(). `sizes` are the observed ones, sorted.
constrain_hints <- function(hints, constraints, operation, sizes) {
  own <- constraints[constraints$operation == operation, ]
  pins <- own$from_bytes[own$kind == "pin"]
  hints$forbidden <- Map(c, own$from_bytes, own$to_bytes)[own$kind == "forbid"]
  for (size in pins) {
    if (is_forbidden(size, hints$forbidden)) {
      refuse_usage("a breakpoint at %.0f bytes is both pinned and forbidden", size)
    }
    around <- c(0, setdiff(c(pins, hints$pinned), size), Inf)
    starts <- c(max(around[around < size], 0), size, min(around[around > size]))
    counts <- diff(first_at(sizes, starts))
    if (min(counts) < FEWEST_PER_PIECE) {
      refuse(
        "cannot pin a breakpoint of %s at %.0f bytes: a piece beside it would have %s (%s)",
        operation, size, sprintf("%d samples, and needs %d", min(counts), FEWEST_PER_PIECE),
        sprintf("the samples go from %.0f to %.0f bytes", sizes[1], max(sizes))
      )
    }
  }
  for (size in unique(hints$pinned[is_forbidden(hints$pinned, hints$forbidden)])) {
    caution("%s keeps its breakpoint at %.0f bytes: the protocol changes there", operation, size)
  }
  hints$pinned <- c(hints$pinned, pins)
  hints
}
