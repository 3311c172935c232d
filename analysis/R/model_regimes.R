# The summary that a person can remember: mice (a constant), cats (a power law) and elephants
# (affine). It is fitted to the one-way curve, and nothing is exported from it.

fit_mice <- function(sizes, time_s) {
  level <- mean(log(time_s))
  list(time_s = exp(level), residuals = log(time_s) - level)
}

# NULL unless the time grows with the size.
fit_cats <- function(sizes, time_s) {
  line <- stats::.lm.fit(cbind(1, log(sizes)), log(time_s))
  if (line$coefficients[2] <= 0) {
    return(NULL)
  }
  list(
    factor_s = exp(line$coefficients[1]), exponent = line$coefficients[2],
    residuals = line$residuals
  )
}

# NULL unless the bytes take most of the time: an affine law alone would cover mice too. The
# largest sizes weigh most, since people quote the rate as the network's bandwidth.
fit_elephants <- function(sizes, time_s) {
  line <- stats::.lm.fit(cbind(1, sizes) * sqrt(sizes) / time_s, sqrt(sizes))
  if (line$coefficients[2] * sizes[1] < 0.75 * time_s[1]) {
    return(NULL)
  }
  list(
    intercept_s = line$coefficients[1], bandwidth_bytes_per_s = 1 / line$coefficients[2],
    residuals = line$residuals / sqrt(sizes)
  )
}

# The last grid point of the mice and of the cats. A regime is absent or half a decade wide.
best_regime_ends <- function(sizes, time_s, narrowest) {
  count <- length(sizes)
  cost <- function(fit, after, last) {
    if (last == after) {
      return(0)
    }
    points <- (after + 1):last
    fitted <- if (length(points) >= min(narrowest, count)) fit(sizes[points], time_s[points])
    if (is.null(fitted)) Inf else sum(fitted$residuals^2)
  }
  # Mice start at the smallest sizes, or the range holds none.
  mice <- vapply(0:count, function(last) cost(fit_mice, 0, last), 1)
  if (sizes[1] < 10) mice[1] <- Inf
  elephants <- vapply(0:count, function(after) cost(fit_elephants, after, count), 1)
  if (sum(is.finite(elephants)) > 1) elephants[count + 1] <- Inf
  ends <- expand.grid(mice = which(is.finite(mice)) - 1, cats = which(is.finite(elephants)) - 1)
  ends <- rbind(ends[ends$mice <= ends$cats, ], if (!any(ends$mice <= ends$cats)) c(count, count))
  cats <- mapply(cost, ends[[1]], ends[[2]], MoreArgs = list(fit = fit_cats))
  unlist(ends[which.min(mice[ends[[1]] + 1] + cats + elephants[ends[[2]] + 1]), ])
}

# A list with an entry for each regime that the range holds.
summarise_regimes <- function(curve, observed) {
  range_bytes <- pmax(range(observed$size_bytes), 1)
  sizes <- log_grid(range_bytes[1], range_bytes[2], per_decade = 10)
  time_s <- pmax(curve_time(curve, sizes), SHORTEST_TIME_S)
  ends <- c(0, best_regime_ends(sizes, time_s, narrowest = 5), length(sizes))
  fits <- list(mice = fit_mice, cats = fit_cats, elephants = fit_elephants)
  regimes <- lapply(stats::setNames(1:3, names(fits))[diff(ends) > 0], function(i) {
    points <- (ends[i] + 1):ends[i + 1]
    fitted <- fits[[i]](sizes[points], time_s[points])
    c(
      list(from_bytes = sizes[ends[i] + 1], to_bytes = sizes[min(ends[i + 1] + 1, length(sizes))]),
      fitted[names(fitted) != "residuals"],
      error = expm1(mean(abs(fitted$residuals)))
    )
  })
  if (!is.null(regimes$mice)) {
    times <- observed$time_s[observed$size_bytes <= regimes$mice$to_bytes]
    regimes$mice[c("p10_s", "p90_s")] <- quantile(times, c(0.1, 0.9), names = FALSE)
  }
  regimes
}

headline_numbers <- function(model) {
  sizes <- log_grid(max(model$range_bytes[1], 1), model$range_bytes[2], per_decade = 100)
  times <- curve_times(model$curves, sizes)
  rates <- sizes / times$pingpong
  bandwidth <- rates[length(rates)]
  mice <- model$regimes$mice
  has_sends <- "send" %in% fitted_operations(model)
  thresholds <- model$thresholds
  is_inferred <- thresholds$source == "inferred"
  value <- c(
    latency_s = mice$time_s %||% times$pingpong[1],
    bandwidth_bytes_per_s = bandwidth,
    half_bandwidth_bytes = if (rates[1] < bandwidth / 2) sizes[rates >= bandwidth / 2][1] else NA,
    send_overhead_s = if (has_sends) times$send[1] else NA,
    synchronous_from_bytes = if (has_sends) thresholds$synchronous_from_bytes else NA
  )
  formats <- list(format_seconds, format_rate, format_bytes, format_seconds, format_bytes)
  text <- mapply(function(value, format) {
    if (is.na(value)) "not measured" else if (is.finite(value)) format(value) else "none seen"
  }, value, formats)
  # The platform needs a value, but only the bound was measured.
  bound <- thresholds$searched_to_bytes
  if (length(bound)) text[["synchronous_from_bytes"]] <- paste(">", format_bytes(bound))
  data.frame(value, text, label = c(
    paste("One-way latency of", if (length(mice)) "small messages" else format_bytes(sizes[1])),
    sprintf(
      "Bandwidth at %s (%s)", format_bytes(max(sizes)),
      format_scaled(8 * bandwidth, 1000^(1:4), c("kbit/s", "Mbit/s", "Gbit/s", "Tbit/s"))
    ),
    "Size that reaches half of that bandwidth",
    sprintf("Time in MPI_Send, for %s", format_bytes(sizes[1])),
    paste0(
      "Eager limit: larger sends wait for their receiver",
      if (length(bound)) " (the search ended there)" else if (is_inferred) " (inferred)"
    )
  ))
}
