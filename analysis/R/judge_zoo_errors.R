# How far simulated times are from held-out observations, by operation and decade of sizes.

CELLS_PER_DECADE <- 5
FEWEST_PER_CELL <- 4

# Neighbouring observations are averaged in cells, so that the error is the model's and not one
# sample's; and cells are narrow, so that opposite errors do not cancel.
cells_of <- function(size_bytes) {
  narrow <- data.table::rleid(floor(log10(pmax(size_bytes, 1)) * CELLS_PER_DECADE))
  cell <- integer(max(narrow))
  filled <- 0
  for (i in seq_along(cell)) {
    starts_cell <- i == 1 || filled >= FEWEST_PER_CELL
    cell[i] <- max(cell) + starts_cell
    filled <- sum(narrow == i) + if (starts_cell) 0 else filled
  }
  if (filled < FEWEST_PER_CELL) cell <- pmin(cell, max(max(cell) - 1, 1))
  cell[narrow]
}

# The noise of one observation. It is judged around the model's curve, so a wrong platform earns no
# allowance, and from the differences between neighbours, so a wrong model earns none either.
held_out_noise <- function(rows) {
  ratio <- rows$time_s / rows$model_s
  if (length(ratio) < 2) 0 else sqrt(mean(diff(ratio)^2) / 2) / max(mean(ratio), 1e-6)
}

# The error that chance alone hardly ever exceeds, in scatters: the mean of so many cells' absolute
# misses, plus 3.5 standard deviations. Both include the fit's own uncertainty.
chance_factor <- function(cells) 0.9 + 2.35 / sqrt(cells)

# A narrow range can be far off while its decade's mean is not, as beside a wrong threshold. Gives
# the size and the error of the worst cell that surely misses by a factor of two; else NA.
wild_cell <- function(rows, cell, noise) {
  medians <- function(values) as.vector(tapply(values, cell, median))
  miss <- medians(log(rows$explained_s / rows$time_s))
  counts <- tabulate(cell)
  sure <- (abs(miss) - 3 * noise / sqrt(counts)) * (counts >= FEWEST_PER_CELL)
  worst <- if (max(sure) > log(2)) which.max(sure) else NA_integer_
  data.frame(
    wild_bytes = medians(rows$size_bytes)[worst],
    wild_error = expm1(medians(log(rows$simulated_s / rows$time_s))[worst])
  )
}

# `rows` are of one operation and one decade, sorted by size.
range_errors <- function(rows, noise = held_out_noise(rows)) {
  cell <- cells_of(rows$size_bytes)
  share <- tabulate(cell) / length(cell)
  cell_means <- function(values) pmax(as.vector(tapply(values, cell, mean)), 1e-6)
  misses <- function(predicted_s) -log(cell_means(rows$time_s / predicted_s))
  distance <- function(one_s, other_s) expm1(mean(abs(log(one_s / other_s))))
  scatter <- sum(share * noise / sqrt(tabulate(cell)))
  data.frame(
    observations = nrow(rows),
    error = expm1(sum(share * abs(misses(rows$simulated_s)))),
    bias = expm1(sum(share * misses(rows$simulated_s))),
    scatter,
    allowance = scatter * chance_factor(max(cell)),
    beyond_smpi = distance(rows$expressible_s, rows$model_s),
    unexplained = expm1(sum(share * abs(misses(rows$explained_s)))),
    off_model = distance(rows$explained_s, rows$target_s),
    cause = rows$cause[which.max(abs(log(rows$simulated_s / rows$explained_s)))],
    wild_cell(rows, cell, noise)
  )
}

# A stub of a decade at the top joins the one below.
size_decades <- function(size_bytes) {
  decade <- decade_of(size_bytes)
  pmin(decade, max(ceiling(log10(max(size_bytes, 1)) - 0.15) - 1, min(decade)))
}

zoo_errors <- function(replayed) {
  typical <- replayed[replayed$is_typical, ]
  decade <- size_decades(typical$size_bytes)
  operation <- factor(typical$operation, OPERATIONS)
  groups <- split(seq_len(nrow(typical)), list(decade, operation), drop = TRUE)
  bind_rows(lapply(groups, function(rows) {
    # A thinned decade may hold a single observation: it borrows the nearest ones' noise.
    peers <- which(operation == operation[rows[1]])
    peers <- peers[order(abs(peers - mean(rows)))]
    peers <- sort(utils::head(peers, max(length(rows), FEWEST_OBSERVATIONS)))
    data.frame(
      operation = typical$operation[rows[1]], from_bytes = 10^decade[rows[1]],
      to_bytes = 10^(decade[rows[1]] + 1),
      range_errors(typical[rows, ], held_out_noise(typical[peers, ]))
    )
  }))
}

mean_error <- function(errors, column = "error") {
  expm1(stats::weighted.mean(log1p(errors[[column]]), errors$observations))
}
