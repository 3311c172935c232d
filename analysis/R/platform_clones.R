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
