# Ping's estimates and ratios, with their intervals.

format_factor <- function(ratio) {
  if (!isTRUE(ratio$high < 100 * ratio$low)) {
    return(sprintf("x%.2f [no interval]", ratio$ratio))
  }
  sprintf("x%.2f [%.2f, %.2f]", ratio$ratio, ratio$low, ratio$high)
}

format_estimate <- function(estimated, format = format_seconds) {
  if (!isTRUE(is.finite(estimated$error))) {
    return(paste(format(estimated$value), "(error unknown)"))
  }
  # An error below the value's last digit is the timer's grain, and says nothing.
  if (estimated$error <= abs(estimated$value) * 5e-4) {
    return(format(estimated$value))
  }
  last_digit <- 1 - floor(log10(estimated$error))
  paste(format(round(estimated$value, last_digit)), "+/-", format(signif(estimated$error, 2)))
}
