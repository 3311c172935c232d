# Why a run takes its time, as every simulation knows it: see runtime/accounting/moments.h. The
# efficiencies are those of the POP project (pop-coe.eu).

PATH_SHARES <- c(
  "computing", "storage", "latency", "bandwidth", "uplink", "inside_latency", "inside_bandwidth",
  "library"
)

# Uplinks are named as the cause from this part of the bytes' time on.
UPLINK_PART <- 1 / 3

sum_by_rank <- function(rows, ranks) {
  as.vector(tapply(rows$time_s, factor(rows$rank, seq_len(ranks) - 1), sum, default = 0))
}

# Each rank's `useful_s`, its `waiting_s`, which an ideal network would leave of its time in MPI,
# and its `transfer_s`, which is the rest. `timed` has the ranks' calls.
rank_times <- function(account, timed) {
  span_s <- account$ranks$span_s
  mpi_s <- pmin(sum_by_rank(timed, length(span_s)), span_s)
  transfer_s <- clamp(account$strands$end_s - account$strands$ideal_end_s, 0, mpi_s)
  data.frame(useful_s = span_s - mpi_s, waiting_s = mpi_s - transfer_s, transfer_s)
}

# The fields of a prediction that tell its causes. Each is a total, so that steps add up. `kept` has
# the calls of a trace whose time was kept.
run_causes <- function(account, timed, kept = NULL) {
  ranks <- rank_times(account, timed)
  last <- account$strands[which.max(account$ranks$span_s), ]
  list(
    waiting_s = mean(ranks$waiting_s), transfer_s = mean(ranks$transfer_s),
    ideal_s = max(ranks$useful_s + ranks$waiting_s),
    useful_s = c(mean = mean(ranks$useful_s), most = max(ranks$useful_s)),
    kept_s = if (NROW(kept)) max(sum_by_rank(kept, nrow(ranks))) else 0,
    path_s = stats::setNames(as.numeric(last[paste0(PATH_SHARES, "_s")]), PATH_SHARES)
  )
}

# Where nothing is computed, nothing is out of balance.
pop_efficiencies <- function(prediction) {
  times_s <- cummax(c(prediction$useful_s, prediction$ideal_s, prediction$span_s))
  ratios <- ifelse(times_s[-1] > SHORTEST_TIME_S, times_s[-4] / times_s[-1], 1)
  stats::setNames(ratios, c("load_balance", "serialization_efficiency", "transfer_efficiency"))
}

# The run's time beyond the mean rank's computing, by what it is lost to.
lost_times <- function(prediction) {
  steps_s <- diff(cummax(c(prediction$useful_s, prediction$ideal_s, prediction$span_s)))
  storage_s <- min(prediction$path_s[["storage"]] + prediction$kept_s, steps_s[[2]])
  c(
    imbalance = steps_s[[1]], serialisation = steps_s[[2]] - storage_s, storage = storage_s,
    transfer = steps_s[[3]]
  )
}

# The `cause` of the largest loss, and that loss as `lost_s`; "none" if nothing is lost. The loss to
# transfers is shared out as their time on the critical path is.
main_cause <- function(prediction) {
  path_s <- prediction$path_s
  shares_s <- path_s[c("latency", "bandwidth", "inside_latency", "inside_bandwidth", "library")]
  shares_s[["bandwidth"]] <- shares_s[["bandwidth"]] + path_s[["uplink"]]
  lost_s <- lost_times(prediction)
  transfer_s <- lost_s[["transfer"]] * shares_s / max(sum(shares_s), SHORTEST_TIME_S)
  lost_s <- c(lost_s[names(lost_s) != "transfer"], transfer_s)
  cause <- names(which.max(lost_s))
  if (cause == "bandwidth" && path_s[["uplink"]] > UPLINK_PART * shares_s[["bandwidth"]]) {
    cause <- "uplink"
  }
  list(cause = if (sum(lost_s) > 1e-3 * prediction$span_s) cause else "none", lost_s = max(lost_s))
}
