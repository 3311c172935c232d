# Reads platforms and hostfiles, ours or anyone's.

read_platform <- function(path) {
  require_file(path)
  document <- tryCatch(
    xml2::read_xml(readBin(path, "raw", file.size(path)), options = c("NONET", "NOBLANKS")),
    error = function(condition) {
      refuse("%s is garbled or cut: %s", path, conditionMessage(condition))
    }
  )
  if (xml2::xml_name(document) != "platform") {
    refuse("%s is no SimGrid platform: its root is <%s>", path, xml2::xml_name(document))
  }
  document
}

cluster_hosts <- function(cluster) {
  spans <- strsplit(strsplit(xml2::xml_attr(cluster, "radical"), ",")[[1]], "-")
  numbers <- unlist(lapply(spans, \(ends) seq(as.integer(ends[1]), as.integer(rev(ends)[1]))))
  affix <- function(name) xml2::xml_attr(cluster, name, default = "")
  paste0(affix("prefix"), numbers, affix("suffix"))
}

platform_hosts <- function(document) {
  unlist(lapply(xml2::xml_find_all(document, "//host | //cluster | //cabinet"), function(node) {
    if (xml2::xml_name(node) == "host") xml2::xml_attr(node, "id") else cluster_hosts(node)
  }))
}

read_hostfile <- function(path) {
  require_file(path)
  lines <- trimws(readLines(path, warn = FALSE))
  lines <- lines[nzchar(lines)]
  counts <- suppressWarnings(as.integer(sub("^[^:]*:?", "", lines)))
  rep(sub(":.*", "", lines), ifelse(is.na(counts), 1L, counts))
}

# The platform's host for each measured rank. The measured names serve if the platform has them;
# else its hostfile, or its first hosts, stand in for them in order.
replay_hosts <- function(model, platform, path, hostfile) {
  measured <- simgrid_host_names(model$hosts)
  known <- platform_hosts(platform)
  if (is.null(hostfile) && all(measured %in% known)) {
    return(measured)
  }
  beside <- file.path(dirname(path), "hostfile")
  if (is.null(hostfile) && file.exists(beside) && all(read_hostfile(beside) %in% known)) {
    hostfile <- beside
  }
  offered <- unique(if (is.null(hostfile)) known else read_hostfile(hostfile))
  if (!all(offered %in% known)) {
    unknown <- setdiff(offered, known)[1]
    refuse("%s names the unknown host '%s': %s has none", hostfile, unknown, path)
  }
  if (!length(offered)) refuse("%s has no host", path)
  hosts <- offered[match(measured, unique(measured))]
  if (anyNA(hosts[1:2])) refuse("%s has one host, and the campaign was measured between two", path)
  hosts
}
