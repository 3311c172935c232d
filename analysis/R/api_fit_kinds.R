# `fit --kinds`: other campaigns describe some of the hosts.

# What a kind of node has no use for.
UNUSED_IN_KINDS <- c(
  "uncertainty", "noise", "steadiness", "precision", "constraints", "samples", "regimes",
  "findings", "machine"
)

# The source of a machine that is only the campaigns' own switches.
KINDS_SOURCE <- "the campaigns"

# The model of a campaign: the stored one, or a new fit.
read_kind <- function(path) {
  if (!file.exists(path)) refuse("--kinds: %s is missing", path)
  is_fitted <- file.exists(file.path(path, "model.json"))
  model <- if (is_fitted) load_model(path) else fit_campaign(load_campaign(path))
  if (is_one_node(model)) refuse("--kinds: %s measured one node, and so no link", path)
  doubts <- model$findings[allowed_verdicts(model$findings) != "good"]
  for (caveat in say_findings(doubts)) caution("in %s, %s", path, caveat)
  list(
    model = c(unclass(model)[!names(model) %in% UNUSED_IN_KINDS], campaign = path),
    findings = if (length(doubts)) {
      gravity <- gravity_of(worst_verdict(allowed_verdicts(doubts)))
      finding("kind_doubted", gravity, campaign = path)
    }
  )
}

with_kinds_flag <- function(model, entries) {
  has_hosts <- grepl("^[^/=]+=", entries)
  read <- lapply(sub("^[^/=]+=", "", entries), read_kind)
  kinds <- lapply(read, `[[`, "model")
  own <- vapply(kinds, \(kind) paste(unique(simgrid_host_names(kind$hosts)), collapse = ","), "")
  names(kinds) <- ifelse(has_hosts, sub("=.*", "", entries), own)
  hosts <- unlist(switch_members(names(kinds), "--kinds"))
  if (!length(hosts)) refuse_usage("--kinds takes entries such as gpu[1-8]=results/gpu")
  if (is.null(model$machine)) {
    switches <- measured_switches(model, more = hosts)
    model <- with_machine(model, list(source = KINDS_SOURCE, switches = switches))
  }
  if (is.null(model$machine$switches)) {
    refuse_usage("--kinds goes with a topology of Slurm's, or with none")
  }
  blame <- function(odd, cause) if (length(odd)) refuse("--kinds: %s %s", excerpt(odd[1]), cause)
  blame(hosts[duplicated(hosts)], "is of two node types")
  blame(intersect(hosts, model$hosts), "is the main campaign's: name other hosts, as HOSTS=DIR")
  unknown <- setdiff(hosts, machine_hosts(model$machine))
  blame(unknown, paste("is under no switch of", model$machine$source))
  model$machine$kinds <- kinds
  model$findings <- c(model$findings, do.call(c, lapply(read, `[[`, "findings")))
  model
}
