# Writes several files into a folder as one step. They are drafted apart, and one rename decides:
# before it the folder is as it was, and after it the next command finishes what a kill cut short.

DRAFT <- ".draft"
DECIDED <- ".decided"
OUTDATED <- ".outdated"

# What was last written, as md5sum lists it. It tells which files their owner has edited since.
CHECKSUMS <- ".checksums"

EDITABLE_FILES <- "^(platform.*[.](xml|txt|cpp)|hostfile|cfg-flags[.]txt|model[.]json|plan[.]csv)$"

# In a folder without checksums, these are kept in case they were edited.
OFTEN_EDITED <- c("platform.xml", "hostfile")

read_checksums <- function(folder) {
  path <- file.path(folder, CHECKSUMS)
  lines <- if (file.exists(path)) readLines(path, warn = FALSE) else character()
  lines <- grep("^[0-9a-f]{32}  [!-~]+$", lines, value = TRUE, useBytes = TRUE)
  stats::setNames(substr(lines, 1, 32), substring(lines, 35))
}

checksums_of <- function(folder, files) {
  files <- files[utils::file_test("-f", file.path(folder, files))]
  stats::setNames(tools::md5sum(file.path(folder, files)), files)
}

# The folder's files of these names go when the draft comes in.
mark_outdated <- function(draft, files) {
  path <- file.path(draft, OUTDATED)
  write_text(c(if (file.exists(path)) readLines(path), files), path)
}

outdated_files <- function(draft, folder) {
  path <- file.path(draft, OUTDATED)
  intersect(if (file.exists(path)) readLines(path), list.files(folder))
}

# What the folder will hold once the draft is in.
coming_files <- function(draft, folder) {
  sort(union(list.files(draft), setdiff(list.files(folder), outdated_files(draft, folder))))
}

# platform-edited.xml, else platform-edited-2.xml, and so on.
edited_name <- function(file, taken) {
  marks <- c("-edited", sprintf("-edited-%d", seq_along(taken) + 1))
  stem <- tools::file_path_sans_ext(file)
  setdiff(paste0(stem, marks, substring(file, nchar(stem) + 1)), taken)[1]
}

# Adds to the draft the edited files that it would replace, under other names, and its checksums.
keep_edited <- function(draft, folder) {
  recorded <- read_checksums(folder)
  new <- checksums_of(draft, list.files(draft, EDITABLE_FILES))
  old <- checksums_of(folder, names(new))
  is_edited <- (old != recorded[names(old)]) %in% TRUE
  is_unknown <- names(old) %in% setdiff(OFTEN_EDITED, names(recorded))
  files <- names(old)[(is_edited | is_unknown) & old != new[names(old)]]
  copies <- vapply(files, edited_name, "", c(list.files(folder), names(new)))
  Map(copy_file, file.path(folder, files), file.path(draft, copies))
  recorded[names(new)] <- new
  if (length(new)) {
    write_text(sprintf("%s  %s", recorded, names(recorded)), file.path(draft, CHECKSUMS))
  }
  finding_per_row("edit_kept", "note", data.frame(
    file = file.path(folder, files), copy = file.path(folder, copies),
    is_certain = files %in% names(old)[is_edited]
  ))
}

move <- function(from, to) {
  if (!all(suppressWarnings(file.rename(from, to)))) refuse_writing(to[1], "it cannot be replaced")
}

# A link or a pipe that has the name stays, and gets the content.
move_into <- function(from, to) {
  if (dir.exists(from) || (link_target(to) == to && !is_stream(to))) {
    return(move(from, to))
  }
  copy_file(from, to)
  unlink(from, expand = FALSE)
}

# Each step can be taken again after a kill.
carry_out <- function(folder) {
  decided <- file.path(folder, DECIDED)
  if (!dir.exists(decided)) {
    return()
  }
  if (nzchar(Sys.readlink(decided))) refuse("%s is a link, which smpi-zoo never makes", decided)
  unlink(file.path(folder, outdated_files(decided, folder)), recursive = TRUE, expand = FALSE)
  unlink(file.path(decided, OUTDATED), expand = FALSE)
  files <- list.files(decided, all.files = TRUE, no.. = TRUE)
  # The copies of edited files come in before what replaces them.
  for (file in files[order(!grepl("-edited", files, fixed = TRUE))]) {
    move_into(file.path(decided, file), file.path(folder, file))
  }
  unlink(decided, recursive = TRUE, expand = FALSE)
}

# Before a folder is read.
finish_writing <- function(folder) {
  if (dir.exists(file.path(folder, DECIDED))) with_folder_lock(folder, carry_out(folder))
}

about_folder <- function(condition, draft, folder) {
  condition$message <- gsub(draft, sub("/+$", "", folder), condition$message, fixed = TRUE)
  condition
}

# Fills a draft inside `holder` for `folder`, which messages then name in its place.
with_draft <- function(holder, folder, write, decide) {
  draft <- file.path(holder, DRAFT)
  discard <- function() unlink(draft, recursive = TRUE, expand = FALSE)
  discard()
  on.exit(discard())
  withCallingHandlers(
    {
      create_folder(draft)
      value <- write(draft)
      kept <- keep_edited(draft, folder)
      decide(draft)
      list(value = value, findings = kept)
    },
    smpizoo_error = function(condition) stop(about_folder(condition, draft, folder)),
    smpizoo_warning = function(condition) {
      warning(about_folder(condition, draft, folder))
      invokeRestart("muffleWarning")
    }
  )
}

# A new folder is drafted beside its place, so that it appears whole or not at all.
write_new_folder <- function(folder, write) {
  holder <- file.path(dirname(folder), paste0(".", basename(folder), "-new"))
  create_folder(holder, shown = folder)
  # This removes only an empty folder, and so never another writer's.
  on.exit(suppressWarnings(file.remove(holder)))
  with_folder_lock(holder, with_draft(holder, folder, write, function(draft) {
    unlink(file.path(draft, OUTDATED), expand = FALSE)
    if (length(list.files(folder, all.files = TRUE, no.. = TRUE))) {
      refuse("%s was made by something else meanwhile: choose another folder", folder)
    }
    move(draft, folder)
  }))
}

# `write(draft)` writes the files. Gives its `value`, and `findings` on the edited files it kept.
write_folder <- function(folder, write) {
  folder <- path.expand(folder)
  if (!file.exists(folder)) {
    return(write_new_folder(folder, write))
  }
  create_folder(folder)
  with_folder_lock(folder, {
    carry_out(folder)
    with_draft(folder, folder, write, function(draft) {
      move(draft, file.path(folder, DECIDED))
      carry_out(folder)
    })
  })
}
