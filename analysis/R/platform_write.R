# The one writer of SimGrid's files.

# A table is its name, its numbers of rows and of columns, and the cells.
table_lines <- function(name, cells) {
  cells <- as.data.frame(cells)
  words <- lapply(cells, \(column) if (is.character(column)) column else sprintf("%.12g", column))
  c(paste(name, nrow(cells), ncol(cells)), do.call(paste, unname(words)))
}

tables_lines <- function(tables) unlist(Map(table_lines, names(tables), tables), use.names = FALSE)

# Writes STEM.xml, and with mechanisms their tables in STEM.txt; with a placement, the hostfile.
write_simgrid <- function(platform, folder, placement = NULL, stem = "platform") {
  path <- function(extension) file.path(folder, paste0(stem, extension))
  write_text(platform_xml(platform), path(".xml"))
  tables <- do.call(c, unname(platform$mechanisms))
  if (length(tables)) write_text(tables_lines(tables), path(".txt"))
  if (length(placement)) write_text(placement, file.path(folder, "hostfile"))
}

config_flags <- function(config) sprintf("--cfg=%s:%s", names(config), config)
