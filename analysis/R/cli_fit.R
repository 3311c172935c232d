fit_command <- function() {
  list(
    usage = "INPUT... [options]",
    description = paste(
      sep = "\n",
      "Fits a model and exports it as a SimGrid platform. INPUT is a campaign; the output of",
      "osu_latency, IMB, NetPIPE, perftest, fi_pingpong or SKaMPI; platform-calibration's prefix,",
      "folder or zip archive; or a plain table of sizes and times. Several inputs, or the",
      "campaigns in INPUT/runs/, are pooled: a slow node or pair is named and left out."
    ),
    options = c(list(option(
      c("-o", "--output"), "DIR",
      "a new campaign to write (default: the campaign itself, or results/NAME for other files)"
    ), option(
      "--pcap", "FILE", "a pcap or pcapng capture that someone took while ping ran"
    )), platform_flags(), machine_flags(), steering_flags(), import_flags(), list(verbose_flag())),
    inputs = c(1, Inf),
    run = fit_inputs
  )
}

platform_flags <- function() {
  list(
    option("--nodes", "N", "scale the platform to N nodes (default: the measured ones)"),
    option("--ranks-per-node", "K", "give each node K cores and K lines of the hostfile"),
    noisy_flag()
  )
}
