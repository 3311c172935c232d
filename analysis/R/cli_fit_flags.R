# The options of `fit`, and the request that they make: see fit_platform().

platform_flags <- function() {
  list(
    option("--nodes", "N", "scale the platform to N nodes (default: the measured ones)"),
    option("--ranks-per-node", "K", "give each node K cores and K lines of the hostfile"),
    noisy_flag()
  )
}

noisy_flag <- function() {
  optparse::make_option(
    "--noisy",
    action = "store_true", help = "also build platform-noisy.so, which draws the measured noise"
  )
}

machine_flags <- function() {
  list(
    option("--topology", "FILE", paste(
      "the machine: Slurm's topology.conf or .yaml, what `scontrol show topology` prints, or a",
      "SimGrid platform (default: the last fit's, or a Slurm job's; `none` ignores both)"
    )),
    option("--fat-tree", SHAPE_FORMS[["fat-tree"]], "the machine is a fat tree, such as 8x16"),
    option("--dragonfly", SHAPE_FORMS[["dragonfly"]], "the machine is a dragonfly"),
    option("--torus", SHAPE_FORMS[["torus"]], "the machine is a torus, such as 4x4x8"),
    option("--oversubscription", "R", "a leaf's uplinks carry 1/R of its nodes' rate: 4 or 4:1"),
    option(
      "--kinds", "'HOSTS=DIR ...'",
      "these hosts, such as gpu[1-8], are like those of the campaign DIR; without HOSTS=, its own"
    )
  )
}

memory_flags <- function() {
  list(
    option("--memory", "FILE", paste(
      "a node's triad: HPCC's or STREAM's output, or a table of cores and total rate (default: the",
      "last fit's, or the measured one; `none` forgets the last fit's)"
    )),
    option("--cores-per-domain", "K", "the cores that share one memory (NUMA) domain"),
    option("--cache", "SIZE", "all the caches of one memory domain together, such as 50MB")
  )
}

steering_flags <- function() {
  list(
    option("--pin", "SIZES", "start a piece at these sizes, such as 1420,send:64KiB"),
    option(
      "--forbid", "RANGES",
      "start no piece in these ranges, such as 1kB-4kB,recv:9000 (one size: within 10%)"
    ),
    option("--precision", "P", "say whether every piece is known to P percent, and plan for that")
  )
}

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

parse_sizes <- function(words) {
  number <- "^[0-9.]+(e[+]?[0-9]+)?"
  unit <- trimws(sub(number, "", words, ignore.case = TRUE))
  value <- suppressWarnings(as.numeric(substr(words, 1, nchar(words) - nchar(unit))))
  round(value * ifelse(nzchar(unit), unit_scale(unit_named(unit, "size")), 1), 6)
}

# "1kB-4kB,recv:9000" gives list(c(1000, 4000), recv = 9000).
size_list_option <- function(text, flag, most_sizes, example) {
  if (is.null(text)) {
    return(NULL)
  }
  entries <- trimws(strsplit(paste0(plain_ascii(text), ","), "[,;]")[[1]])
  ranges <- strsplit(paste0(sub("^[^:]*:", "", entries), "-"), "-")
  sizes <- lapply(ranges, function(ends) parse_sizes(trimws(ends)))
  is_wrong <- vapply(sizes, anyNA, TRUE) | lengths(sizes) > most_sizes
  if (any(is_wrong)) {
    refuse_usage("%s takes %s, not '%s'", flag, example, excerpt(entries[is_wrong][1]))
  }
  stats::setNames(sizes, tolower(trimws(sub(":.*|^[^:]*$", "", entries))))
}

# The arguments of fit_model() beside the campaign.
parse_steering_flags <- function(options) {
  precision <- options[["precision"]]
  if (!is.null(precision)) {
    percent <- suppressWarnings(as.numeric(sub("%$", "", precision)))
    precision <- check_precision(if (is.na(percent)) excerpt(precision) else percent)
  }
  pin <- size_list_option(options[["pin"]], "--pin", 1, "sizes such as 1420,send:64KiB")
  forbid <- size_list_option(options[["forbid"]], "--forbid", 2, "ranges such as 1kB-4kB,recv:9000")
  read_constraints(pin, forbid)
  list(pin = pin, forbid = forbid, precision = precision)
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

fit_request <- function(options) {
  count <- function(name, most) whole_option(options[[name]], paste0("--", name), 1, most)
  machine <- options[names(options) %in% c("topology", names(SHAPE_FORMS), "oversubscription")]
  if (!is.null(options[["kinds"]])) {
    machine$kinds <- scan(text = options[["kinds"]], what = "", quiet = TRUE)
  }
  c(parse_steering_flags(options), list(
    nodes = count("nodes", MOST_NODES), noisy = options[["noisy"]], pcap = options[["pcap"]],
    ranks_per_node = count("ranks-per-node", MOST_RANKS_PER_NODE), machine = machine,
    reading = parse_import_flags(options), memory = list(
      file = options[["memory"]], cores_per_domain = count("cores-per-domain", MOST_MEMORY_CORES),
      cache_bytes = if (!is.null(options[["cache"]])) parse_sizes(options[["cache"]])
    )
  ))
}
