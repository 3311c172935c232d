# Which file of an R package uses what of which other.

# A file's prefix is its layer. A layer uses only itself and those before it.
LAYERS <- c("core", "io", "model", "exp", "platform", "sim", "tune", "judge", "show", "api", "cli")

layer_of <- function(files) match(sub("[_.].*", "", files), LAYERS)

# A row for each top-level expression: its `file`, the `name` it defines, and the names it `uses`.
top_level <- function(folder) {
  do.call(rbind, lapply(list.files(folder, "[.]R$"), function(file) {
    code <- as.list(parse(file.path(folder, file), keep.source = FALSE))
    names <- vapply(code, function(expression) {
      is_definition <- is.call(expression) && identical(expression[[1]], quote(`<-`))
      if (is_definition) as.character(expression[[2]])[1] else NA_character_
    }, "")
    uses <- lapply(code, function(expression) {
      suppressWarnings(codetools::findGlobals(as.function(list(expression))))
    })
    data.frame(file = rep(file, length(code)), name = names, uses = I(uses))
  }))
}

references <- function(defined) {
  found <- data.frame(from = rep(defined$file, lengths(defined$uses)), name = unlist(defined$uses))
  found$to <- defined$file[match(found$name, defined$name)]
  unique(found[!is.na(found$to) & found$from != found$to, ])
}

# The references from whose target a path leads back.
circular <- function(found) {
  files <- union(found$from, found$to)
  reaches <- matrix(FALSE, length(files), length(files), dimnames = list(files, files))
  reaches[cbind(found$from, found$to)] <- TRUE
  for (via in files) reaches[reaches[, via], reaches[via, ]] <- TRUE
  found[reaches[cbind(found$to, found$from)], ]
}

layer_faults <- function(folder) {
  files <- list.files(folder)
  defined <- top_level(folder)
  found <- references(defined)
  climb <- layer_of(found$to) - layer_of(found$from)
  name_uses <- function(rows) sprintf("%s uses %s of %s", rows$from, rows$name, rows$to)
  c(
    sprintf("no layer: %s", files[is.na(layer_of(files))]),
    sprintf("defined twice: %s", defined$name[duplicated(defined$name, incomparables = NA)]),
    sprintf("backward: %s", sort(name_uses(found[which(climb > 0), ]), method = "radix")),
    # A cycle through several layers holds a backward reference.
    sprintf("cycle: %s", name_uses(circular(found[which(climb == 0), ])))
  )
}
