# `fit` writes a folder whole or not at all, whenever it is killed or the disk fills up.

table <- untidy("lab_pingpong.csv")
delayedAssign("used", used_campaign())

# Runs `work` in a process that is killed before its `step`th rename or removal in `place`.
survives_until <- function(step, place, work) {
  child <- parallel::mcparallel({
    count <- function(paths) {
      step <<- step - any(startsWith(paths, place))
      if (step == 0) tools::pskill(Sys.getpid(), tools::SIGKILL)
    }
    suppressMessages({
      trace(file.rename, bquote(.(count)(to)), print = FALSE)
      trace(unlink, bquote(.(count)(x[file.exists(x)])), print = FALSE)
    })
    work
    "ended"
  })
  identical(suppressWarnings(parallel::mccollect(child))[[1]], "ended")
}

test_that("a kill at any step leaves a new folder whole or absent, and blocks nobody", {
  whole <- scratch()
  fit_here(table, output = whole)
  folder <- scratch()
  for (step in 1:50) {
    survives_until(step, dirname(folder), fit_here(table, output = folder))
    if (file.exists(folder)) break
  }
  expect_gt(step, 8)
  expect_identical(folder_contents(folder), folder_contents(whole))
})

test_that("a kill at any step of a second fit leaves the first or the second, and the edit", {
  second <- copy_of(used)
  fit_here(second, nodes = "3")
  outcomes <- character()
  for (step in 1:50) {
    folder <- copy_of(used)
    if (survives_until(step, folder, fit_here(folder, nodes = "3"))) break
    expect_true(folder_contents(used)[["platform.xml"]] %in% folder_contents(folder))
    smpizoo::read_model(folder)
    outcomes[step] <- if (file.exists(file.path(folder, "report.html"))) used else second
    expect_identical(folder_contents(folder), folder_contents(outcomes[step]), label = paste(step))
  }
  expect_identical(rle(outcomes)$values, c(used, second))
})

# For each amount of free room, until `fit` succeeds: its message, and the disk's files afterwards.
fits_on_full_disk <- function(inputs, prepared = NULL, step_kb = 4) {
  disk <- dirname(scratch())
  result <- scratch("tries.rds")
  script <- scratch("fill.R")
  writeLines(deparse(bquote({
    files <- function() tools::md5sum(list.files(all.files = TRUE, recursive = TRUE))
    mount <- function(...) stopifnot(system2("mount", c(..., .(disk))) == 0)
    mount("-t tmpfs none")
    setwd(.(disk))
    if (length(.(prepared))) file.copy(.(prepared), ".", recursive = TRUE)
    before <- files()
    used_kb <- sum(4 * ceiling(file.size(names(before)) / 4096))
    tries <- list()
    while (!length(tries) || tries[[length(tries)]]$has_failed) {
      mount(sprintf("-o remount,size=%.0fk", used_kb + 4 + .(step_kb) * length(tries)))
      said <- try(smpizoo:::fit_inputs(.(inputs), list(output = "campaign", nodes = "3")), TRUE)
      tries[[length(tries) + 1]] <- list(
        has_failed = inherits(said, "try-error"), said = paste(said),
        is_untouched = identical(files(), before) && dir.exists("campaign") == length(.(prepared)),
        smallest = min(file.size(names(files())), Inf)
      )
    }
    saveRDS(data.table::rbindlist(tries), .(result))
  })), script)
  succeed(run_program(c("unshare", "--map-root-user", "--mount", "Rscript", script)))
  readRDS(result)
}

test_that("a disk that fills up at any file leaves everything as it was", {
  for (tries in list(
    fits_on_full_disk(table), fits_on_full_disk("campaign", used),
    fits_on_full_disk(c(table, untidy("osu.out.gz")), step_kb = 12)
  )) {
    failed <- tries[tries$has_failed, ]
    expect_gt(nrow(failed), 4)
    expect_match(failed$said, "cannot write (in )?\\S*campaign")
    expect_no_match(failed$said, "draft")
    expect_true(all(failed$is_untouched))
    expect_gt(tries$smallest[nrow(tries)], 0)
  }
})
