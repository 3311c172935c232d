# The comments of an exported platform.

say_file_verdict <- function(verdict = NULL) {
  if (is.null(verdict)) {
    return("Verdict: none yet. `smpi-zoo validate` on this folder writes it here.")
  }
  sprintf("Verdict: %s, for `smpi-zoo simulate`. `smpi-zoo validate` has the errors.", verdict)
}

say_file_origin <- function(model, claims) {
  hosts <- paste(unique(model$hosts[1:2]), collapse = " and ")
  c(
    sprintf(
      "Measured: %s of %s to %s, %s %s.",
      if ("send" %in% fitted_operations(model)) "ping-pongs, sends and receives" else "ping-pongs",
      format_bytes(model$range_bytes[1]), format_bytes(model$range_bytes[2]),
      if (is_one_node(model)) "inside" else "between", hosts
    ),
    sprintf("When: %s. With: %s.", model[["started"]] %||% "not recorded", model$source),
    sprintf("MPI library: %s.", model$mpi_library),
    sprintf("Transport: %s.", model[["transport"]] %||% "not recorded"),
    sprintf("Extrapolated: %s.", claims)
  )
}

# Each comment stands above the option of its name.
smpi_option_remarks <- function(model) {
  overhead <- function(operation, text) {
    if (operation %in% fitted_operations(model)) text else paste(text, "It was not measured.")
  }
  list(
    "smpi/async-small-thresh" = "From this size on, a transfer waits for its receive.",
    "smpi/send-is-detached-thresh" = sprintf(
      "The eager limit: from here on, MPI_Send waits too. Both sizes were %s.",
      model$thresholds$source
    ),
    "smpi/os" = c(
      "Overheads. A row T:a:b gives a message of more than T bytes a + b * size seconds.",
      overhead("send", "The time in an MPI_Send that does not wait for its receive.")
    ),
    "smpi/or" = overhead("recv", "The time that the receive of such a message adds."),
    "smpi/ois" = overhead("isend", "The time in MPI_Isend."),
    "smpi/lat-factor" = c(
      "The transfer: the one-way time less the overheads. A row T:f holds if size + 16 is above T.",
      "The first table multiplies the route's latency."
    ),
    "smpi/wtime" = "Seconds in MPI_Wtime, MPI_Iprobe and MPI_Test.",
    "smpi/coll-selector" = "SimGrid's safe algorithms that are nearest to the library's.",
    "smpi/host-speed" = "The speed of the machine that simulates, taken to be the one that fitted."
  )
}

S4U_OPTION_REMARKS <- list(
  "network/model" = "The one network model whose factors depend on the size. It needs no MPI.",
  "smpi/lat-factor" = c(
    "The whole one-way time of an MPI message. A row T:f holds for more than T bytes.",
    "The first table multiplies the route's latency."
  )
)

shared_option_remarks <- function(model) {
  list(
    "smpi/bw-factor" = c(
      "The second multiplies its bandwidth.",
      if (!is.null(burst_bytes(model))) {
        sprintf(
          "Factors above 1 stand for a token bucket, which lets %s through at once.",
          format_bytes(burst_bytes(model))
        )
      }
    ),
    "network/TCP-gamma" = "Off: the measured times already hold TCP's window and acknowledgements.",
    "tracing/platform/topology" =
      "SimGrid cannot draw this zone into a trace. The links' load is traced all the same."
  )
}

LINK_REMARKS <- c(
  link = "HOST/link, or a cluster's bw and lat, joins a node to its switch, _UP and _DOWN.",
  limiter = "HOST/limiter caps what a node sends and receives together.",
  "flow-cap" = "HOST/flow-cap is the most that one pair of ranks moves.",
  backbone = "backbone caps all flows through the switch together.",
  trunk = "trunk joins the two switches that were found.",
  uplink = "SWITCH/uplink stands for all cables from a switch to the one above it.",
  loopback = "HOST/loopback carries the messages inside a node.",
  memory = "HOST/memory caps all messages inside a node together."
)

say_file_links <- function(model, topology) {
  if (!is.null(topology$zones)) {
    return(sprintf("The zones of %s, scaled to the measured links.", model$machine$source))
  }
  links <- topology$links
  unmeasured <- unique(links$role[!links$role %in% links$role[links$is_measured]])
  remarks <- LINK_REMARKS[names(LINK_REMARKS) %in% links$role]
  c(
    paste0(remarks, ifelse(names(remarks) %in% unmeasured, " Not measured here.", "")),
    if (nrow(topology$hosts) > length(unique(model$hosts))) {
      "Hosts that were not measured are copies of a typical one that was."
    }
  )
}

# The `remarks` of a platform. `claims` are its extrapolations.
file_remarks <- function(model, topology, claims, is_s4u) {
  list(
    file = c(
      if (is_s4u) {
        "A platform for S4U programs, from smpi-zoo. smpirun takes platform.xml instead."
      } else {
        "A platform for smpirun, from smpi-zoo. S4U programs take platform-s4u.xml instead."
      },
      say_file_origin(model, claims), say_file_verdict()
    ),
    options = c(
      if (is_s4u) S4U_OPTION_REMARKS else smpi_option_remarks(model), shared_option_remarks(model)
    ),
    zones = say_file_links(model, topology)
  )
}
