# Each part of the model that `simulate` runs, times 4 and over 4, on campaigns that are exact.

planted <- function(platform, budget_s) {
  campaign <- smpizoo::read_campaign(planted_runtime_campaign(platform, budget_s))
  model <- smpizoo::fit_model(campaign)
  list(campaign = campaign, model = model, true = runtime_verdict(campaign, model, TRIED))
}

# Computing is timed on this machine, and is not exact.
TRIED <- c("flows", "zoo", "inside", "calls", "costs", "fullnode")

# For each part, by its path in the model, what one of the reasons must name.
MUTANTS <- list(
  busy = c(
    "curves pingpong" = "pingpong", "curves send" = "^send", "curves isend" = "^isend",
    "curves recv" = "^recv", "inside pingpong" = "intra-node", "inside send" = "MPI_Send.*intra",
    "inside isend" = "MPI_Isend.*intra", "inside recv" = "MPI_Recv.*intra",
    "processor between exchange" = "exchange", "processor between next_send" = "send in a train",
    "processor between next_recv" = "receive in a train", "freshness between fresh" = "fresh data",
    "handshake between needs_receiver" = "while the receiver computes",
    "handshake between needs_sender" = "while the sender computes",
    "handshake inside needs_receiver" = "while the receiver computes .costs: intra",
    "collectives table" = "MPI_.*fullnode"
  ),
  shaped = c(
    "bursts bytes" = "idle link|behind another|pingpong|exchange",
    "queues mouse_queue_s" = "small message behind a large one"
  )
)
campaigns <- list(busy = planted(BUSY, 2.2), shaped = planted(SHAPED, 30))

# Samples of one size may fall on either side of a breakpoint, so they count by a few in a row.
largest_change <- function(judged, true) {
  exp(max(unlist(Map(function(name, mutant_s, true_s) {
    change <- abs(log(mutant_s / true_s))
    if (name %in% c("flows", "calls")) change else stats::runmed(change, 7)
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
          judged <- runtime_verdict(campaign, mutate_model(model, path, factor), TRIED)
          change <- largest_change(judged, true)
          if (change > 2) expect_match(judged$reasons, MUTANTS[[network]][[part]], all = FALSE)
          change
        }, 1)
        expect_gt(max(changes), 2)
      })
    }
  })
}
