# The sentence of each finding: without a capital or a full stop, as in a warning.

say_findings <- function(findings) {
  wordings <- finding_wordings()
  unique(vapply(findings, function(found) {
    # The benchmark, which runs without R, brings its own words. A later release may have stored a
    # code that this one does not know.
    wording <- wordings[[found$code]] %||% found$text %||% gsub("_", " ", found$code)
    # In a pool, a doubt names its inputs.
    paste0(sprintf("in %s, ", found$inputs), if (is.function(wording)) wording(found) else wording)
  }, ""))
}

warn_of <- function(findings) for (text in say_findings(findings)) caution("%s", text)

campaign_caveats <- function(campaign) say_findings(campaign_findings(campaign))

# For each code, its sentence or a function of the finding.
finding_wordings <- function() {
  c(
    campaign_wordings(),
    fullnode_wordings(),
    import_wordings(),
    measuring_wordings(),
    node_wordings(),
    sharing_wordings(),
    sockets_wordings(),
    spy_wordings(),
    sweep_wordings(),
    threads_wordings(),
    topology_wordings(),
    transfers_wordings(),
    prediction_wordings(),
    verdict_wordings()
  )
}

campaign_wordings <- function() {
  list(
    partial = \(found) {
      sprintf("the campaign is partial: %s did not finish", toString(found$experiments))
    },
    runs_partial = \(found) {
      sprintf("the campaign is partial: %s did not finish", list_some(found$runs))
    },
    runs_disagree = \(found) {
      sprintf(
        "the runs disagree, and no majority says which are usual, so all were pooled: %s",
        list_some(paste(found$runs, "is", found$notes), 3)
      )
    },
    few_large_samples = \(found) {
      sprintf("the bandwidth rests on %d ping-pongs above 100 kB: raise --budget", found$count)
    },
    pingpong_only = \(found) {
      if (isTRUE(found$has_full_nodes)) {
        return(paste(
          "these tables cannot tell thresholds or the switches. Assumed instead: an eager limit",
          "of 64 KiB, and flows hinder each other only at the nodes"
        ))
      }
      paste(
        "a ping-pong cannot tell overheads, thresholds or sharing. Assumed instead: sends and",
        "receives cost no time of their own; the eager limit is 64 KiB; flows",
        "share a link evenly, and its two directions are independent"
      )
    }
  )
}

sharing_wordings <- function() {
  list(
    switches_undecided =
      "the switch test is undecided, so the platform's switch never blocks: raise --budget",
    switches_unexplained = "some pairs of nodes interfere in a way that the platform leaves out"
  )
}
