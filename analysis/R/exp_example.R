#' A campaign to try the package on
#'
#' Draws samples from an invented network with three pieces, a second mode of noise and a few
#' outliers. Nothing is measured. The samples are always the same.
#'
#' @return A campaign, as from [read_campaign()].
#' @examples
#' campaign <- example_campaign()
#' head(campaign$zoo)
#' fit_model(campaign)
#' @export
example_campaign <- function() {
  count <- 6000
  # Multiples of an irrational number fill the unit interval, and leave the user's seed alone.
  evenly <- function(prime) (seq_len(count)^2 * sqrt(prime)) %% 1
  one_way <- new_curve(c(0, 1500, 65536), c(2, 5, 40) * 1e-6, c(1, 0.8, 0.4) * 1e-9)
  size_bytes <- floor(1e7^evenly(2))
  operation <- factor(OPERATIONS[ceiling(4 * evenly(3))], OPERATIONS)
  time_s <- curve_time(one_way, size_bytes)
  overhead_s <- 3e-7 + 1e-10 * size_bytes
  is_overhead <- operation == "isend" | (operation != "pingpong" & size_bytes < 65536)
  time_s[is_overhead] <- ifelse(size_bytes < 65536, overhead_s, 1e-6)[is_overhead]
  slowdown <- c(1, 1.3, 4)[findInterval(evenly(5), c(0, 0.8, 0.99))]
  duration_s <- time_s * (1 + (operation == "pingpong")) * slowdown *
    stats::qlnorm(evenly(7), sdlog = 0.03)
  metadata <- list(
    "Format-Version" = "1", Source = "example_campaign(): invented samples", Hosts = "left, right",
    Finished = "yes"
  )
  new_campaign(NULL, list(zoo = metadata), list(
    zoo = data.frame(operation, size_bytes, start_s = cumsum(duration_s) - duration_s, duration_s),
    calls = no_calls()
  ))
}
