PLATFORM_DOCTYPE <- '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'

# SimGrid's parser takes the DOCTYPE only in this spelling.
platform_lines <- function(document) {
  root <- as.character(xml2::xml_find_all(document, "/*")[[1]], options = "format")
  c('<?xml version="1.0"?>', PLATFORM_DOCTYPE, root)
}

add_link <- function(zone, id, bandwidth_bytes_per_s, latency_s, policy) {
  xml2::xml_add_child(zone, "link",
    id = id, bandwidth = paste0(format_number(bandwidth_bytes_per_s), "Bps"),
    latency = paste0(format_number(latency_s), "s"), sharing_policy = policy
  )
}

platform_document <- function(config, link, hosts) {
  platform <- xml2::xml_new_root("platform", version = "4.1")
  options <- xml2::xml_add_child(platform, "config")
  for (name in names(config)) xml2::xml_add_child(options, "prop", id = name, value = config[[name]])
  zone <- xml2::xml_add_child(platform, "zone", id = "smpi-zoo", routing = "Full")
  for (host in unique(hosts)) {
    xml2::xml_add_child(zone, "host", id = host, speed = "1Gf", core = sum(hosts == host))
  }
  add_link(zone, "link", link$bandwidth_bytes_per_s, link$latency_s, "SHARED")
  route <- xml2::xml_add_child(zone, "route", src = hosts[1], dst = hosts[2], symmetrical = if (hosts[1] == hosts[2]) "NO" else "YES")
  xml2::xml_add_child(route, "link_ctn", id = "link")
  platform
}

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
  numbers <- unlist(lapply(spans, function(ends) seq(as.integer(ends[1]), as.integer(rev(ends)[1]))))
  paste0(xml2::xml_attr(cluster, "prefix", default = ""), numbers, xml2::xml_attr(cluster, "suffix", default = ""))
}

platform_hosts <- function(document) {
  unlist(lapply(xml2::xml_find_all(document, "//host | //cluster | //cabinet"), function(node) {
    if (xml2::xml_name(node) == "host") xml2::xml_attr(node, "id") else cluster_hosts(node)
  }))
}
