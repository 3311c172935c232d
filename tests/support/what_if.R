# Simulations as `simulate` sets them up, without the cost of starting the command.

# The seconds of each pattern of tests/programs/link_traffic.c.
traffic_s <- function(model, request, ...) {
  planned <- smpizoo:::scenario(model, c(request, list(usual = unique(model$hosts))))
  lines <- simulated_lines(planned$platform, planned$placement, "link_traffic.c", list(...))
  if (anyNA(suppressWarnings(as.numeric(lines))) || !length(lines)) stop(toString(lines))
  as.numeric(lines)
}

changes_of <- function(...) {
  words <- list(...)
  Map(smpizoo:::parse_network_change, words, names(words))
}

table_model <- function(...) smpizoo::fit_model(smpizoo::read_campaign(network_table(...)))

one_machine_model <- function() replace(table_model(1e10, 3e-7), "hosts", list(c("one", "one")))

# The IMB tables of full nodes, whose NIC carries more than one pair of ranks does.
delayedAssign("ATHENA", fit_machine(
  "--table-ranks-per-node", 28,
  input = shared_path("data", "scale", "athena", "small")
))

# The model on a machine of at least `nodes` hosts; "none" and "file" leave it without one.
with_shape <- function(model, shape, nodes) {
  side <- function(dimensions, inner) max(ceiling((nodes / inner)^(1 / dimensions)), 2)
  leaves <- seq_len(side(1, 16))
  machine <- switch(shape,
    "fat-tree" = list(shape = shape, sizes = c(side(1, 16), 16)),
    dragonfly = list(shape = shape, sizes = c(side(2, 8), 2, side(2, 8), 4)),
    torus = list(shape = shape, sizes = rep(side(3, 1) + 1, 3)),
    slurm = list(switches = smpizoo:::read_slurm_topology(written_file(
      "topology.conf",
      sprintf("SwitchName=l%d Nodes=n[%d-%d]", leaves, 16 * leaves - 15, 16 * leaves),
      sprintf("SwitchName=top Switches=l[1-%d]", max(leaves))
    ))),
    platform = smpizoo:::with_route(smpizoo:::read_machine(fast_cluster(nodes)), model$hosts),
    return(model)
  )
  smpizoo:::with_machine(model, c(machine, source = shape))
}

fast_cluster <- function(nodes) {
  written_file(
    "fast.xml", '<?xml version="1.0"?>', smpizoo:::PLATFORM_DOCTYPE, '<platform version="4.1">',
    sprintf(paste(
      '<cluster id="c" prefix="h" suffix="" radical="0-%d" speed="2Gf" core="2" bw="100Gbps"',
      'lat="500ns" loopback_bw="10GBps" loopback_lat="100ns"/>'
    ), max(nodes, 2) - 1), "</platform>"
  )
}

# Every other host is of a type whose link is 30 times as fast.
with_fast_type <- function(model, nodes) {
  if (is.null(model$machine)) {
    switches <- smpizoo:::measured_switches(model, max(nodes, 4))
    model <- smpizoo:::with_machine(model, list(source = "test", switches = switches))
  }
  hosts <- setdiff(smpizoo:::machine_hosts(model$machine), model$hosts)[c(TRUE, FALSE)]
  kind <- c(unclass(table_model(3e9, 1e-6)), campaign = "fast")
  model$machine$kinds <- stats::setNames(list(kind), paste(hosts, collapse = ","))
  model
}

SHAPES <- c("none", "fat-tree", "dragonfly", "torus", "slurm", "platform", "file")

what_if_campaigns <- function() {
  list(
    one_machine = one_machine_model(), two_nodes = smpizoo::read_model(released("campaign", 2)),
    tables = smpizoo::read_model(ATHENA), two_types = table_model()
  )
}

# Draws a size and a what-if, and checks what must hold of any network.
expect_physical <- function(campaigns, campaign, shape) {
  nodes <- sample(c(1, 2, sample(3:64, 1), sample(65:300, 1)), 1, prob = c(1, 2, 3, 3))
  per_node <- if (nodes > 16) 2 else sample(2:6, 1)
  model <- with_shape(campaigns[[campaign]], shape, nodes)
  if (campaign == "two_types") model <- with_fast_type(model, nodes)
  rate <- signif(10^stats::runif(1, 7, 10.5), 3)
  latency_s <- signif(10^stats::runif(1, -6, -4), 3)
  size <- sample(c(1000, 30000, 200000), 1)
  label <- sprintf(
    "%s, %s, %d x %d, %g B at %g B/s and %g s", campaign, shape, nodes, per_node, size, rate,
    latency_s
  )
  request <- list(nodes = nodes, ranks_per_node = per_node)
  if (shape == "file") request$file <- smpizoo:::platform_file(fast_cluster(nodes))
  timed <- function(rate, latency_s) {
    changes <- list(bandwidth = list(value = rate), latency = list(value = latency_s))
    traffic_s(
      model, c(request, list(changes = changes)), "near", size, 3, "bisect", size, 4,
      "incast", size, 1, "pingpong", size, 2
    )
  }
  better_s <- timed(rate, latency_s)
  worse_s <- timed(rate / stats::runif(1, 1, 4), latency_s * stats::runif(1, 1, 4))
  # What the busiest node's link must carry.
  bytes <- c(4 * per_node * size * (nodes %% 2 == 0), (nodes - 1) * per_node * size)
  least_s <- (bytes - max(smpizoo:::burst_bytes(model), 0)) / rate
  testthat::expect_true(all(better_s[2:3] >= 0.999 * least_s), label = paste("the link:", label))
  testthat::expect_true(all(worse_s >= 0.999 * better_s), label = paste("the order:", label))
  testthat::expect_equal(worse_s[1] / better_s[1], 1, tolerance = 1e-3, label = label)

  topology <- smpizoo:::model_topology(model, nodes, per_node)
  plain <- simulated_lines(
    smpizoo:::model_platform(model, topology), topology$hosts$name[c(1, nodes)], "link_traffic.c",
    list("pingpong", size, 1)
  )
  testthat::expect_match(plain, "^[0-9.e-]+$", label = paste("plain smpirun:", label))
}

# One machine can be given no topology, and node types go with none or with Slurm's.
what_if_cases <- function() {
  cases <- expand.grid(
    campaign = c("one_machine", "two_nodes", "tables", "two_types"), shape = SHAPES,
    stringsAsFactors = FALSE
  )
  is_sound <- ifelse(
    cases$campaign == "one_machine", cases$shape %in% c("none", "file"),
    cases$campaign != "two_types" | cases$shape %in% c("none", "slurm")
  )
  cases[is_sound, ]
}
