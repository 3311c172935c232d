# Programs that are traced on the unshaped testbed, and predicted at 200 Mbit/s.

bytes <- netpipe_bytes()
figure(
  "NetPIPE: bytes against the interface's", 100 * (bytes[["spy"]] / bytes[["interface"]] - 1), "%",
  -10, 10
)

report_prediction <- function(name, outcome, share_limits = c(0, 100)) {
  ranks <- spy_table(outcome$trace, "ranks")
  share <- 100 * sum(ranks$mpi_s) / sum(ranks$span_s)
  figure(paste0(name, ": time in MPI when traced"), share, "%", share_limits[1], share_limits[2])
  figure(paste0(name, ": run time at 200 Mbit/s"), outcome$real_s, "s")
  error <- 100 * (outcome$predicted_s / outcome$real_s - 1)
  figure(paste0(name, ": error of the prediction"), error, "%", -15, 15)
}

report_prediction("halo, MPICH", predict_on_testbed(halo_words()), c(30, 70))
hpcc <- c(testbed_launcher("openmpi"), "hpcc")
report_prediction("hpcc, Open MPI", predict_on_testbed(hpcc, open_mpi_command(), hpcc_folder()))
