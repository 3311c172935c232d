# Ping-pongs inside one node, within a socket and across two.

SOCKETS_COLUMNS <- list(
  side = c("within", "across"), size_bytes = "size", start_s = "number", duration_s = "seconds"
)

sockets_experiment <- function() {
  list(
    tables = list(sockets = SOCKETS_COLUMNS),
    summarise = summarise_sockets,
    fit = function(campaign, summary, model) list(sockets = summary),
    findings = sockets_findings
  )
}

# A row for each size, with the typical one-way time on each side that was measured.
summarise_sockets <- function(campaign) {
  samples <- campaign$sockets
  if (!NROW(samples)) {
    return(NULL)
  }
  sides <- factor(samples$side, SOCKETS_COLUMNS$side)
  times <- tapply(samples$duration_s / 2, list(samples$size_bytes, sides), typical_mean)
  data.frame(
    size_bytes = as.numeric(rownames(times)), within_s = times[, "within"],
    across_s = times[, "across"], row.names = NULL
  )
}

sockets_findings <- function(model) {
  ratios <- stats::na.omit(model$sockets$across_s / model$sockets$within_s)
  if (any(exceeds(ratios, 1, "slight"))) {
    finding("across_sockets", "note", least = min(ratios), most = max(ratios))
  }
}
