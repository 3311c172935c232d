# R's usual questions to a model.

check_operation <- function(operation) {
  unknown <- setdiff(operation, OPERATIONS)
  if (length(unknown)) {
    refuse("'%s' is no operation; choose from %s", excerpt(unknown[1]), toString(OPERATIONS))
  }
  as.character(operation)
}

check_level <- function(level, levels = NULL) {
  if (!is.numeric(level) || length(level) != 1 || !isTRUE(level > 0 && level < 1)) {
    refuse("level must be one number between 0 and 1")
  }
  if (!is.null(levels) && !any(abs(level - levels) < 1e-9)) {
    refuse("a model keeps the intervals of its breakpoints at the levels %s", toString(levels))
  }
}

# A row for each piece but the first. An empty table comes back from JSON as an empty list.
breakpoint_intervals <- function(model, operation, level) {
  stored <- model$uncertainty[[operation]]$breakpoints
  if (is.null(model$uncertainty[[operation]])) {
    unknown <- NA * curve_breaks(model$curves[[operation]])
    return(data.frame(low_bytes = unknown, high_bytes = unknown))
  }
  rows <- abs(as.numeric(stored$level) - level) < 1e-9
  data.frame(
    low_bytes = as.numeric(stored$low_bytes[rows]), high_bytes = as.numeric(stored$high_bytes[rows])
  )
}

#' The pieces of a model
#'
#' From `from_bytes` up to the next piece, an operation lasts
#' `intercept_s + slope_s_per_byte * size`. The ping-pong's time is one way.
#'
#' @param object A model from [fit_model()] or [read_model()].
#' @param operation Any of "pingpong", "send", "isend" and "recv".
#' @param ... Not used.
#' @return A data frame with a row for each piece: `operation`, `piece` (its number),
#'   `from_bytes`, `intercept_s` and `slope_s_per_byte`.
#' @examples
#' coef(fit_model(example_campaign()), "pingpong")
#' @export
coef.smpizoo_model <- function(object, operation = names(object$curves), ...) {
  bind_rows(lapply(check_operation(operation), function(operation) {
    curve <- object$curves[[operation]]
    data.frame(operation, piece = seq_len(nrow(curve)), curve)
  }))
}

#' Confidence intervals on breakpoints and coefficients
#'
#' The coefficients' intervals come from leaving out stretches of the run in turn, so they widen
#' with correlation and drift. A breakpoint's comes from its likelihood; a measured
#' threshold or a pinned size has no width. They describe this launch: another may differ by more.
#'
#' @inheritParams coef.smpizoo_model
#' @param parm Any of "from_bytes", "intercept_s" and "slope_s_per_byte"; by default all.
#' @param level The confidence. For breakpoints it must be 0.9, 0.95 or 0.99.
#' @return A data frame of `operation`, `piece`, `parameter`, `estimate`, `low` and `high`. The
#'   bounds are `NA` where a piece has too few samples.
#' @examples
#' model <- fit_model(example_campaign())
#' confint(model, operation = "pingpong")
#' confint(model, "from_bytes", level = 0.99)
#' @importFrom stats confint
#' @export
confint.smpizoo_model <- function(object, parm, level = 0.95, operation = names(object$curves),
                                  ...) {
  parameters <- names(new_curve(0, 0, 0))
  if (missing(parm)) parm <- parameters
  if (!all(parm %in% parameters)) refuse("parm must be among %s", toString(parameters))
  check_level(level, if ("from_bytes" %in% parm) BREAKPOINT_LEVELS)
  bind_rows(lapply(check_operation(operation), function(operation) {
    pieces <- known_pieces(object, operation)
    around <- function(parameter, margin) {
      estimate <- pieces[[parameter]]
      lowest <- ifelse(estimate < 0, -Inf, 0)
      list(pieces$piece, estimate, pmax(estimate - margin, lowest), estimate + margin)
    }
    rows <- list(
      from_bytes = c(
        list(pieces$piece[-1], curve_breaks(object$curves[[operation]])),
        unname(breakpoint_intervals(object, operation, level))
      ),
      intercept_s = around("intercept_s", time_margin(pieces, 0, level)),
      slope_s_per_byte = around(
        "slope_s_per_byte", student_factor(pieces, level) * pieces$slope_error_s_per_byte
      )
    )[parm]
    rows <- data.table::rbindlist(rows, idcol = "parameter")
    names(rows)[-1] <- c("piece", "estimate", "low", "high")
    rows <- data.frame(operation = rep(operation, nrow(rows)), as.list(rows)[c(2, 1, 3:5)])
    rows[order(rows$piece), ]
  }))
}

#' Predict the time of an operation
#'
#' @inheritParams coef.smpizoo_model
#' @param newdata Message sizes in bytes, or a data frame with the column `size_bytes` and perhaps
#'   `operation`. Sizes outside the measured range get a warning.
#' @param operation The operation, unless `newdata` names it. The ping-pong's time is one way.
#' @param interval "confidence" bounds the typical time; "prediction" bounds one sample's, by the
#'   noise at its size.
#' @param level The probability that the interval holds.
#' @return Seconds, for each size. With an interval, a data frame of `operation`, `size_bytes`,
#'   `time_s`, `low_s` and `high_s`.
#' @examples
#' model <- fit_model(example_campaign())
#' predict(model, c(8, 1e3, 1e6))
#' predict(model, 1e5, operation = "send", interval = "confidence")
#' predict(model, 1e5, interval = "prediction", level = 0.8)
#' @export
predict.smpizoo_model <- function(object, newdata, operation = "pingpong",
                                  interval = c("none", "confidence", "prediction"), level = 0.95,
                                  ...) {
  interval <- match.arg(interval)
  check_level(level)
  size_bytes <- if (is.list(newdata)) newdata[["size_bytes"]] else newdata
  if (!is.numeric(size_bytes) || any(size_bytes < 0, na.rm = TRUE)) {
    refuse("newdata must be sizes of 0 bytes or more, or a data frame with the column size_bytes")
  }
  if (is.list(newdata)) operation <- newdata[["operation"]] %||% operation
  if (!length(operation) %in% c(1, length(size_bytes))) {
    refuse("give one operation, or one for each size")
  }
  operation <- rep_len(check_operation(operation), length(size_bytes))
  is_beyond <- size_bytes > object$range_bytes[2] | size_bytes + 1 < object$range_bytes[1]
  if (any(is_beyond, na.rm = TRUE)) {
    caution(
      "the model was measured from %s to %s: beyond, it extrapolates",
      format_bytes(object$range_bytes[1]), format_bytes(object$range_bytes[2])
    )
  }
  times <- matrix(NA_real_, length(size_bytes), 3)
  colnames(times) <- c("time_s", "low_s", "high_s")
  for (name in unique(operation)) {
    rows <- which(operation == name)
    times[rows, ] <- predict_operation(object, name, size_bytes[rows], interval, level)
  }
  if (interval == "none") unname(times[, 1]) else data.frame(operation, size_bytes, times)
}

predict_operation <- function(model, operation, size_bytes, interval, level) {
  time_s <- curve_time(model$curves[[operation]], size_bytes)
  if (interval == "none") {
    return(cbind(time_s, NA, NA))
  }
  if (interval == "confidence") {
    piece <- piece_at(model$curves[[operation]], size_bytes)
    margin <- time_margin(known_pieces(model, operation)[piece, ], size_bytes, level)
    return(cbind(time_s, pmax(time_s - margin, 0), time_s + margin))
  }
  noise <- noise_of(model, operation)
  ratios <- noise_quantiles(noise, (1 + c(-1, 1) * level) / 2)
  cbind(time_s, time_s * ratios[piece_at(noise$bands, size_bytes), , drop = FALSE])
}

#' Summarise a model
#'
#' Adds to what `print()` shows a table of the pieces: where each starts, its line, how well that
#' is known, and its noise.
#'
#' @inheritParams coef.smpizoo_model
#' @param x A summary.
#' @return An object of class `smpizoo_model_summary`: a list with the `model` and `pieces`, a data
#'   frame. That has the columns of [coef.smpizoo_model()]; `low_bytes` and `high_bytes`, the 95%
#'   interval of `from_bytes`; `precision`, the relative 95% margin of the time; `observations`;
#'   and the noise's `spread`, number of `modes` and `tail_weight`.
#' @examples
#' summary(fit_model(example_campaign()))
#' @export
summary.smpizoo_model <- function(object, ...) {
  described <- bind_rows(lapply(fitted_operations(object), function(operation) {
    noise <- object$noise[[operation]]
    modes <- if (!is.null(noise)) tabulate(match(noise$modes$from_bytes, noise$pieces$from_bytes))
    # A last piece that came from jumbo's streams has no noise of its own.
    of_pieces <- function(values) c(values, NA)[seq_len(nrow(object$curves[[operation]]))]
    data.frame(
      coef(object, operation),
      lapply(breakpoint_intervals(object, operation, 0.95), function(bytes) c(0, bytes)),
      known_pieces(object, operation)[c("precision", "observations")],
      spread = of_pieces(noise$pieces$spread), modes = of_pieces(modes),
      tail_weight = of_pieces(noise$pieces$tail_weight)
    )
  }))
  structure(list(model = object, pieces = described), class = "smpizoo_model_summary")
}
