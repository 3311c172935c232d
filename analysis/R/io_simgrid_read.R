# Reads platforms, ours or anyone's.

MOST_CLUSTER_HOSTS <- 1e6
PROFILE_ATTRIBUTES <- c(
  "file", "speed_file", "availability_file", "state_file", "bandwidth_file", "latency_file"
)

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
  # Replays run in a folder of their own, and look for profiles from the root: SimGrid opens no
  # absolute name.
  for (name in PROFILE_ATTRIBUTES) {
    nodes <- xml2::xml_find_all(document, sprintf("//*[@%s]", name))
    beside <- file.path(normalizePath(dirname(path)), xml2::xml_attr(nodes, name))
    found <- utils::file_test("-f", beside)
    if (any(found)) xml2::xml_set_attr(nodes[found], name, sub("^/", "", beside[found]))
  }
  document
}

cluster_hosts <- function(cluster) {
  radical <- gsub("\\s", "", xml2::xml_attr(cluster, "radical", default = ""))
  if (!grepl("^[0-9]{1,9}(-[0-9]{1,9})?(,[0-9]{1,9}(-[0-9]{1,9})?)*$", radical)) {
    refuse("a cluster's radical must be like 1-4,7, not '%s'", excerpt(radical))
  }
  spans <- lapply(strsplit(strsplit(radical, ",")[[1]], "-"), \(ends) rep_len(as.integer(ends), 2))
  if (sum(abs(vapply(spans, diff, 1))) > MOST_CLUSTER_HOSTS) {
    refuse("a cluster has more than the limit of %.0f hosts", MOST_CLUSTER_HOSTS)
  }
  numbers <- unlist(lapply(spans, \(ends) seq(ends[1], ends[2])))
  affix <- function(name) xml2::xml_attr(cluster, name, default = "")
  paste0(affix("prefix"), numbers, affix("suffix"))
}

HOST_TAGS <- "//host | //peer | //cluster | //cabinet"

platform_hosts <- function(document) {
  unlist(lapply(xml2::xml_find_all(document, HOST_TAGS), function(node) {
    is_single <- xml2::xml_name(node) %in% c("host", "peer")
    if (is_single) xml2::xml_attr(node, "id") else cluster_hosts(node)
  }))
}
