# Shuffling and timing single messages must not make them look slower than they are. The zoo's
# smallest ping-pongs are compared with the bare loops that the same launch ran between its batches.

# A virtual machine's latency can change threefold within a run, so each loop is compared with the
# samples taken just before it. The model averages over such changes, and is shown without a target.
latency_gap <- function(folder) {
  campaign <- smpizoo::read_campaign(folder)
  loops <- campaign$calls[campaign$calls$call == "pingpong", ]
  bare_s <- loops$duration_s / loops$count / 2
  rows <- which(campaign$zoo$operation == "pingpong" & campaign$zoo$size_bytes == 1)
  next_loop <- findInterval(campaign$zoo$start_s[rows], loops$start_s) + 1
  ratios <- smpizoo:::sample_times(campaign, rows) / bare_s[next_loop]
  fitted_s <- smpizoo:::curve_time(smpizoo::fit_model(campaign)$curves$pingpong, 1)
  typical_s <- smpizoo:::typical_mean(bare_s)
  c(
    bare_us = 1e6 * typical_s, samples = 100 * (median(ratios, na.rm = TRUE) - 1),
    model = 100 * (fitted_s / typical_s - 1)
  )
}

transports <- c("shared memory" = "sm,self", TCP = "tcp,self")
for (name in names(transports)) {
  folder <- scratch()
  succeed(smpi_zoo(
    "measure", "--only", "zoo", "--budget", 8, "-o", folder,
    env = c(UCX_TLS = transports[[name]])
  ))
  gap <- latency_gap(folder)
  figure(paste0(name, ": one way in a bare loop"), gap[["bare_us"]], "us")
  figure(paste0(name, ": the zoo's 1-byte samples against it"), gap[["samples"]], "%", -5, 5)
  figure(paste0(name, ": the model at 1 byte against it"), gap[["model"]], "%")
}
