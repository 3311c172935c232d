# Reads platforms, ours or anyone's.

PROFILE_ATTRIBUTES <- c(
  "file", "speed_file", "availability_file", "state_file", "bandwidth_file", "latency_file"
)
BURST_PROPERTY <- "smpi-zoo/burst-bytes"

# A list of:
#   config       the global options, by name
#   hosts        the hosts' names, in the file's order
#   zones        the XML of all but <config>. Its profiles are named from the root, and so are found
#                from any folder with --cfg=path:/, since SimGrid opens no absolute name.
#   burst_bytes  the measured burst that the outermost zone declares, or NULL
#   settings     every option as written, with its line: see new_settings()
#   folders      where SimGrid looks for the files that it names
#   path, lines and document, the file itself
read_simgrid <- function(path) {
  require_file(path)
  lines <- readLines(path, warn = FALSE, skipNul = TRUE)
  document <- parse_simgrid_xml(lines, path)
  if (xml2::xml_name(document) != "platform") {
    refuse("%s is no SimGrid platform: its root is <%s>", path, xml2::xml_name(document))
  }
  settings <- platform_settings(document, lines)
  global <- settings[is_global(settings), ]
  config <- stats::setNames(global$value, global$name)[!duplicated(global$name)]
  folders <- c(".", dirname(path), config[names(config) == "path"])
  folders <- unique(normalizePath(folders[dir.exists(folders)]))
  locate_profiles(document, folders)
  zones <- xml2::xml_find_all(document, "/platform/*[not(self::config)]")
  burst <- xml2::xml_find_all(zones, sprintf("prop[@id='%s']", BURST_PROPERTY))
  list(
    config = config, hosts = listed_hosts(document, lines, path),
    zones = paste(as.character(zones), collapse = "\n"),
    burst_bytes = if (length(burst)) simgrid_number(xml2::xml_attr(burst[[1]], "value")),
    settings = settings, folders = folders, path = path, lines = lines, document = document
  )
}

XML_COMMENT <- "(?s)<!--.*?-->"

# SimGrid takes any bytes in a comment, and comments and blank lines before the declaration.
parse_simgrid_xml <- function(lines, path) {
  text <- gsub(XML_COMMENT, "", paste(lines, collapse = "\n"), perl = TRUE, useBytes = TRUE)
  bytes <- charToRaw(sub("^\\s+", "", text, perl = TRUE, useBytes = TRUE))
  tryCatch(
    # libxml2 warns of namespaces, which mean nothing to SimGrid.
    suppressWarnings(xml2::read_xml(bytes, options = c("NONET", "NOBLANKS"))),
    error = \(condition) refuse("%s is garbled or cut: %s", path, conditionMessage(condition))
  )
}

# The line of each of the file's tags that match `tag`. libxml2 does not tell where a node was, but
# nodes come in the order of their tags.
tag_lines <- function(lines, tag) {
  pattern <- sprintf("%s(*SKIP)(*FAIL)|<(%s)(?=[\\s/>])", XML_COMMENT, tag)
  starts <- gregexpr(pattern, paste(lines, collapse = "\n"), perl = TRUE, useBytes = TRUE)[[1]]
  findInterval(starts[starts > 0], cumsum(c(1, nchar(lines, "bytes") + 1)))
}

# `origin` is "flag", "config" (the platform's <config>), or the tag that holds the <prop>.
new_settings <- function(name = character(), value = character(), line = rep(NA, length(name)),
                         origin = rep("flag", length(name))) {
  data.frame(name, value, line = as.integer(line), origin, row.names = NULL)
}

is_global <- function(settings) settings$origin %in% c("flag", "config")

setting_value <- function(settings, name, default = NA) {
  c(settings$value[settings$name == name], default)[1]
}

platform_settings <- function(document, lines) {
  props <- xml2::xml_find_all(document, "//prop")
  settings <- new_settings(
    xml2::xml_attr(props, "id", default = ""), xml2::xml_attr(props, "value", default = ""),
    tag_lines(lines, "prop")[seq_along(props)], xml2::xml_find_chr(props, "name(..)")
  )
  # Elsewhere, a <prop> is free for plugins and programs to use.
  settings[is_global(settings) | grepl("^(smpi|network)/", settings$name), ]
}

# Names each profile from the root, if one of `folders` holds it.
locate_profiles <- function(document, folders) {
  for (name in PROFILE_ATTRIBUTES) {
    nodes <- xml2::xml_find_all(document, sprintf("//*[@%s]", name))
    written <- xml2::xml_attr(nodes, name)
    for (folder in rev(folders)) {
      paths <- file.path(folder, written)
      found <- utils::file_test("-f", paths)
      if (any(found)) xml2::xml_set_attr(nodes[found], name, sub("^/", "", paths[found]))
    }
  }
}

# `place` is the cluster's file and line.
cluster_hosts <- function(cluster, place) {
  radical <- gsub("\\s", "", xml2::xml_attr(cluster, "radical", default = ""))
  plain <- gsub("\\p{Pd}|\u2212", "-", radical, perl = TRUE)
  if (plain != radical) {
    refuse("%s: the radical has a typographic dash: write %s, with a -", place, excerpt(plain))
  }
  if (!grepl("^[0-9]{1,9}(-[0-9]{1,9})?(,[0-9]{1,9}(-[0-9]{1,9})?)*$", radical)) {
    refuse("%s: a cluster's radical must be like 1-4,7, not '%s'", place, excerpt(radical))
  }
  spans <- lapply(strsplit(strsplit(radical, ",")[[1]], "-"), \(ends) rep_len(as.integer(ends), 2))
  if (sum(abs(vapply(spans, diff, 1))) > MOST_CLUSTER_HOSTS) {
    refuse("%s: a cluster has more than the limit of %.0f hosts", place, MOST_CLUSTER_HOSTS)
  }
  numbers <- unlist(lapply(spans, \(ends) seq(ends[1], ends[2])))
  affix <- function(name) xml2::xml_attr(cluster, name, default = "")
  paste0(affix("prefix"), numbers, affix("suffix"))
}

listed_hosts <- function(document, lines, path) {
  nodes <- xml2::xml_find_all(document, "//host | //peer | //cluster | //cabinet")
  hosts <- as.list(xml2::xml_attr(nodes, "id"))
  groups <- which(xml2::xml_name(nodes) %in% c("cluster", "cabinet"))
  places <- sprintf("%s:%d", path, tag_lines(lines, "cluster|cabinet")[seq_along(groups)])
  hosts[groups] <- Map(cluster_hosts, nodes[groups], places)
  as.character(unlist(hosts))
}
