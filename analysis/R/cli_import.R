# The options of `fit` that say how to read another tool's table.

import_flags <- function() {
  list(
    option("--time-unit", "UNIT", paste("a plain table's unit of time:", unit_names("time"))),
    option("--size-unit", "UNIT", paste("a plain table's unit of size:", unit_names("size"))),
    optparse::make_option(
      "--round-trip",
      action = "store_true", help = "a plain table's times are round trips, not one way"
    ),
    optparse::make_option(
      "--one-way",
      action = "store_true", help = "they are one way, whatever a title or a rate suggests"
    ),
    option("--columns", "SIZE,TIME", "a plain table's two columns, by number or name"),
    option("--runs", "LIST", "the runs to pool, such as 1,3 (default: those that agree)"),
    option("--table-ranks-per-node", "K", "for a folder of IMB or OSU tables: the ranks on a node")
  )
}

parse_import_flags <- function(options) {
  items <- function(name) {
    if (!is.null(options[[name]])) strsplit(paste0(options[[name]], ","), ",", fixed = TRUE)[[1]]
  }
  import_options(
    options[["time-unit"]], options[["size-unit"]], isTRUE(options[["round-trip"]]),
    items("columns"), items("runs"), isTRUE(options[["one-way"]]), options[["table-ranks-per-node"]]
  )
}
