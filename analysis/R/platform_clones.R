# Hosts that were not measured are copies of a typical one.

# The measured topology with a spare host, the last, which is the typical one.
host_templates <- function(model, cores = NULL) {
  measured_topology(model, length(unique(model$hosts)) + 1, cores)
}

spare_host <- function(templates) utils::tail(templates$hosts$name, 1)

spare_link <- function(templates, role) {
  links <- templates$links
  links[links$from == spare_host(templates) & links$role == role, ]
}

# For a zone in which a node has one link. A plain file gives it the rate of one flow. With the
# runtime it has the NIC's total `bytes_per_s`, and the runtime holds the node's other `limits`.
single_link <- function(templates, has_runtime) {
  rate <- function(role) spare_link(templates, role)$bytes_per_s
  limits <- Filter(length, list(
    flow_bytes_per_s = rate("flow-cap"), duplex_bytes_per_s = rate("limiter")
  ))
  list(
    bytes_per_s = min(rate("link"), if (!has_runtime) limits$flow_bytes_per_s), limits = limits,
    findings = if (length(limits)) finding("single_link", "note", limits = names(limits))
  )
}

# The hosts of `places`, each with its `name` and `switch`. A `gain` scales the rates of one that
# was not measured. `node_s` is the latency of their links to the switch.
clone_hosts <- function(templates, places, node_s) {
  is_own <- places$name %in% setdiff(templates$hosts$name, spare_host(templates))
  template <- ifelse(is_own, places$name, spare_host(templates))
  rows <- split(seq_len(nrow(templates$links)), templates$links$from)[template]
  owner <- rep(seq_along(template), lengths(rows))
  links <- take_rows(templates$links, unlist(rows, use.names = FALSE))
  is_inside <- links$from == links$to
  is_private <- startsWith(links$id, paste0(links$from, "/"))
  suffix <- substring(links$id, nchar(links$from) + 1)
  links$from <- places$name[owner]
  links$id[is_private] <- paste0(links$from, suffix)[is_private]
  links$to <- ifelse(is_inside, links$from, places$switch[owner])
  links$latency_s[links$role == "link"] <- node_s
  gain <- replace(places$gain %||% rep(1, nrow(places)), is_own, 1)[owner]
  is_scaled <- is_private & !is_inside & !is.na(gain) & gain != 1
  for (rate in c("bytes_per_s", "back_bytes_per_s")) {
    links[[rate]][is_scaled] <- (links[[rate]] * gain)[is_scaled]
  }
  links$rate_basis <- ifelse(is_scaled, "stated", ifelse(links$is_measured, "measured", "alike"))
  links$latency_basis <- ifelse(links$is_measured, "measured", "alike")
  hosts <- take_rows(templates$hosts, match(template, templates$hosts$name))
  new_topology(replace(hosts, "name", list(places$name)), links)
}
