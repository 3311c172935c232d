# Which C files depend on which, by what they include and by the global names that they use.

C_ROOTS <- c("common", "bench", "spy", "runtime")

matches_in <- function(text, pattern) regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]]

read_source <- function(path) paste(readLines(path), collapse = "\n")

without_prose <- function(text) {
  gsub("(?s)/\\*.*?\\*/|//[^\n]*|\"(\\\\.|[^\"\\\\])*\"|'(\\\\.|[^'\\\\])'", " ", text, perl = TRUE)
}

# The formatter starts a definition, and nothing inside one, at the start of a line.
defined_names <- function(code) {
  start <- "(?m)^(?!static|typedef|extern +[a-z]|using|namespace|enum +\\w+ *\\{)\\w[\\w \\t*&:]*?"
  a_function <- "[ *]\\K\\w+(?=\\([^;{}]*\\)\\s*\\{)"
  a_variable <- "[ *]\\K\\w+(?=(\\[[^]]*\\])* *[=;])"
  grep("^sz_", c(
    matches_in(code, paste0(start, a_function)), matches_in(code, paste0(start, a_variable))
  ), ignore.case = TRUE, value = TRUE)
}

included_files <- function(file, text, files) {
  names <- matches_in(text, "(?m)^#include \"\\K[^\"]+")
  places <- c("", paste0(c(dirname(file), sub("/.*", "", file), "bench"), "/"))
  intersect(outer(places, names, paste0), files)
}

# A row for each dependency. A name that several programs define means the nearest definition.
c_dependencies <- function(root) {
  files <- unlist(lapply(C_ROOTS, function(folder) {
    file.path(folder, list.files(file.path(root, folder), "[.](c|h|cpp|hpp)$", recursive = TRUE))
  }))
  files <- files[!endsWith(files, "_test.c")]
  texts <- vapply(file.path(root, files), read_source, "")
  codes <- stats::setNames(without_prose(texts), files)
  is_header <- grepl("[.]h(pp)?$", files)
  definitions <- utils::stack(lapply(codes[!is_header], defined_names))
  rows <- lapply(seq_along(files), function(i) {
    own <- definitions$values[definitions$ind == files[i]]
    used <- setdiff(if (!is_header[i]) matches_in(codes[i], "(?<!struct |enum )\\b\\w+"), own)
    is_near <- sub("/.*", "", definitions$ind) == sub("/.*", "", files[i])
    is_meant <- is_near | !definitions$values %in% definitions$values[is_near]
    definers <- as.character(definitions$ind[is_meant & definitions$values %in% used])
    targets <- union(included_files(files[i], texts[i], files), definers)
    data.frame(from = rep(files[i], length(targets)), to = targets)
  })
  structure(do.call(rbind, rows), definitions = definitions)
}

# The dependencies that lie on a circle, once `group` has merged files into modules or folders.
circling <- function(dependencies, group) {
  from <- group(dependencies$from)
  to <- group(dependencies$to)
  nodes <- union(from, to)
  reaches <- table(factor(from, nodes), factor(to, nodes)) > 0
  for (via in nodes) reaches <- reaches | outer(reaches[, via], reaches[via, ], "&")
  unique(paste(from, "->", to)[from != to & reaches[cbind(to, from)]])
}
