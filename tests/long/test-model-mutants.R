# Each part of the model that `simulate` runs, times 4 and over 4, on campaigns that are exact.

# Computing is timed on this machine, and is not exact.
EXACT_TRIALS <- c("flows", "zoo", "inside", "calls", "costs", "fullnode")

fitted_network <- function(campaign, tried = EXACT_TRIALS) {
  if (is.character(campaign)) campaign <- smpizoo::read_campaign(campaign)
  model <- smpizoo::fit_model(campaign)
  true <- runtime_verdict(campaign, model, tried)
  list(campaign = campaign, model = model, tried = tried, true = true)
}

# Four ranks are enough to reach each of a node's limits.
crowded_model <- full_node_model()
crowded_model$sharing$nic_messages_per_s <- 1e6
trunked_platform <- shared_network(two_switches("SHARED", "400MBps", "20us"))

campaigns <- list(
  busy = fitted_network(planted_runtime_campaign(BUSY, 2.2)),
  # So long that its elephants can fill a queue of four times the depth.
  shaped = fitted_network(planted_runtime_campaign(SHAPED, 60)),
  crowded = fitted_network(full_node_campaign(crowded_model, 4, 2), "fullnode"),
  trunked = fitted_network(
    simulated_campaign(trunked_platform, 4, only = "zoo,jumbo", ranks = 6), "flows"
  ),
  # SimGrid never stalls. This trial replays a stored count, and is exact too.
  lossy = fitted_network(stored_campaign("lossy"), "stalls")
)

# For each part, by its path in the model, what one of the reasons must name.
MUTANTS <- list(
  busy = c(
    "curves pingpong" = "pingpong", "curves send" = "^send", "curves isend" = "^isend",
    "curves recv" = "^recv", "inside pingpong" = "intra-node", "inside send" = "MPI_Send.*intra",
    "inside isend" = "MPI_Isend.*intra", "inside recv" = "MPI_Recv.*intra",
    # This curve also sets the processors' work on a large message, which a polled call shows.
    "processor between exchange" = "exchange|time in MPI of a polled",
    "processor between next_send" = "send in a train",
    "processor between next_recv" = "receive in a train", "freshness between fresh" = "fresh data",
    "handshake between needs_receiver" = "while the receiver computes",
    "handshake between needs_sender" = "while the sender computes",
    "handshake inside needs_receiver" = "while the receiver computes .costs: intra",
    "collectives table" = "MPI_.*fullnode", "calls wtime_s" = "cost of MPI_Wtime",
    "calls iprobe_s" = "cost of MPI_Iprobe", "calls test_s" = "cost of MPI_Test"
  ),
  shaped = c(
    "bursts bytes" = "idle link|behind another|pingpong|exchange",
    "queues mouse_queue_s" = "small message behind a large one"
  ),
  crowded = c(
    "sharing nic_bytes_per_s" = "a stream from each rank .*[kM]B",
    "sharing nic_messages_per_s" = "a stream from each rank .*[0-9] B",
    "sharing memory" = "a ring .fullnode: 1x4"
  ),
  trunked = c(
    "sharing trunk bytes_per_s" = "(link|flow) .*trunk",
    "sharing trunk latency_s" = "latency .*trunk"
  ),
  lossy = c("stalls lasting slowdown" = "with its stalls")
)

# Samples of one size may fall on either side of a breakpoint, so they count by a few in a row.
largest_change <- function(judged, true) {
  exp(max(unlist(Map(function(name, mutant_s, true_s) {
    change <- abs(log(mutant_s / true_s))
    if (name %in% c("flows", "calls", "stalls")) change else stats::runmed(change, 7)
  }, names(true$simulated), judged$simulated, true$simulated))))
}

for (network in names(MUTANTS)) {
  with(campaigns[[network]], {
    test_that(sprintf("the true model of the %s network is not bad", network), {
      expect_identical(true$reasons, character())
    })
    for (part in names(MUTANTS[[network]])) {
      test_that(sprintf("%s is bad and named, where it changes a time twofold", part), {
        path <- strsplit(part, " ")[[1]]
        changes <- vapply(if (is.logical(model[[path]])) 1 else c(4, 1 / 4), function(factor) {
          judged <- runtime_verdict(campaign, mutate_model(model, path, factor), tried)
          change <- largest_change(judged, true)
          if (change > 2) expect_match(judged$reasons, MUTANTS[[network]][[part]], all = FALSE)
          change
        }, 1)
        expect_gt(max(changes), 2)
      })
    }
  })
}
