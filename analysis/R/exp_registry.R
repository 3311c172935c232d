# Every experiment, under the name of its metadata. Each is a list of any of these:
#   tables     For each table NAME.csv, its columns as read_table() takes them.
#   summarise  function(campaign): what its samples say, or NULL.
#   write      function(summary, campaign, folder): stores that summary.
#   derived    The tables that `write` makes, which are not copied with the samples.
#   fit        function(campaign, summary, model): its fields of the model, as a named list. `model`
#              holds the zoo's curves and the fields of the rows above.
#   findings   function(model): what the user of those fields must know.
# All but `tables` are used only if the experiment ran.
experiments <- function() {
  list(
    zoo = zoo_experiment(),
    followup = followup_experiment(),
    ping = ping_experiment(),
    captured = captured_experiment(),
    jumbo = jumbo_experiment(),
    costs = costs_experiment(),
    transfers = transfers_experiment(),
    speed = speed_experiment(),
    node = node_experiment(),
    sockets = sockets_experiment(),
    fullnode = fullnode_experiment(),
    patterns = patterns_experiment()
  )
}

# Each table of samples, with the `experiment` whose metadata describes it, and its `columns`.
campaign_tables <- function() {
  known <- experiments()
  do.call(c, lapply(names(known), function(name) {
    lapply(known[[name]]$tables, function(columns) list(experiment = name, columns = columns))
  }))
}

campaign_experiments <- function() unique(vapply(campaign_tables(), `[[`, "", "experiment"))

# An experiment without tables keeps its samples elsewhere, and looks for them itself.
experiments_of <- function(campaign) {
  known <- experiments()
  known[names(known) %in% names(campaign$metadata) | !names(known) %in% campaign_experiments()]
}

# An environment with each experiment's summary, which is computed once, when it is first used.
experiment_summaries <- function(campaign) {
  summaries <- new.env(parent = emptyenv())
  ran <- experiments_of(campaign)
  Map(function(name, summarise) {
    if (!is.null(summarise)) delayedAssign(name, summarise(campaign), assign.env = summaries)
  }, names(ran), lapply(ran, `[[`, "summarise"))
  summaries
}

store_summaries <- function(summaries, campaign, folder) {
  ran <- experiments_of(campaign)
  for (name in names(ran)) {
    write <- ran[[name]]$write
    if (!is.null(write) && !is.null(summaries[[name]])) write(summaries[[name]], campaign, folder)
  }
}
