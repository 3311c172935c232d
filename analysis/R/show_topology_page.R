# The report's section on the topology.

plot_topology <- function(machine, topology) {
  if (is.null(topology$shape)) {
    return(plot_tree(topology))
  }
  rate <- format_rate(main_links(topology)$bytes_per_s[1])
  list(torus = plot_torus, dragonfly = plot_dragonfly)[[machine$shape]](machine$sizes, rate)
}

report_topology <- function(model) {
  if (is_one_node(model)) {
    return(page_join())
  }
  topology <- model_topology(model)
  shown <- if (is.null(topology$zones)) shown_topology(model, topology)
  page_join(
    page_heading("Topology"), page_text(topology_title(model, topology)),
    if (!is.null(shown)) {
      list(
        page_figure(plot_topology(model$machine, shown), height = 4.5),
        page_table(link_columns(shown), c("links", "rate", "latency"))
      )
    },
    page_list(say_findings(topology$findings))
  )
}
