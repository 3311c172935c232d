# The files that the releases stored still open, whole, and still serve.

stored_json <- function(folder, name) {
  jsonlite::read_json(file.path(folder, name), simplifyVector = TRUE)
}

# Whatever their fields are now called.
numbers_in <- function(value) {
  value$format_version <- NULL
  as.numeric(rapply(unclass(value), identity, c("numeric", "integer"), how = "unlist"))
}

test_that("every sample of a released campaign is read", {
  campaigns <- vapply(RELEASED_FORMATS, released, "", name = "campaign")
  for (folder in c(released("example"), campaigns)) {
    campaign <- smpizoo::read_campaign(folder)
    tables <- sub("[.]csv$", "", list.files(folder, "[.]csv$"))
    derived <- "summary|^(validation|plan|resources|threads|thresholds)"
    for (table in grep(derived, tables, value = TRUE, invert = TRUE)) {
      stored <- data.table::fread(file.path(folder, paste0(table, ".csv")))
      expect_identical(nrow(campaign[[table]]), nrow(stored), label = table)
      expect_identical(setdiff(names(stored), names(campaign[[table]])), character())
    }
  }
})

test_that("a released model and validation lose nothing, and the model exports its own times", {
  for (format in RELEASED_FORMATS) {
    folder <- released("campaign", format)
    times <- released_times(format)
    model <- smpizoo::read_model(folder)
    stored <- stored_json(folder, "model.json")
    expect_identical(setdiff(numbers_in(stored), c(numbers_in(model), NA)), numeric())
    expect_length(smpizoo::caveats(model), length(stored$caveats) + NROW(stored$findings))
    validation <- smpizoo::read_validation(folder)
    stored <- stored_json(folder, "validation.json")
    expect_identical(setdiff(numbers_in(stored), c(numbers_in(validation), NA)), numeric())
    expect_identical(validation$verdict, c("usable", "bad")[format])
    expect_identical(validation$errors$error, stored$errors$error)
    exported <- scratch()
    smpizoo::export_platform(model, exported)
    expect_times(simulated_pingpong(exported, times$size_bytes), times$plain_s, 0.01)
  }
})

test_that("the reasons and the trunk of format version 1 are kept", {
  folder <- released("campaign")
  reasons <- smpizoo::caveats(smpizoo::read_validation(folder))
  expect_identical(reasons, stored_json(folder, "validation.json")$reasons)
  model <- smpizoo::read_model(folder)
  expect_times(predict(model, released_times(1)$size_bytes), released_times(1)$plain_s, 0.01)
  exported <- scratch()
  smpizoo::export_platform(model, exported)
  across_trunk <- simulated_rates(exported, c("node1", "node3", "node2", "node4"))
  expect_equal(across_trunk, rep(goodput(100), 2), tolerance = 0.05)
})

# The page's values, without the words around them.
page_findings <- function(file) {
  page <- xml2::read_html(file)
  texts <- function(path) gsub("\\s+", " ", xml2::xml_text(xml2::xml_find_all(page, path)))
  list(
    sections = texts("//main//h2"), figures = length(texts("//main//img")),
    verdict = texts("//*[contains(@class, 'verdict')]//strong"),
    reasons = length(texts("//*[contains(@class, 'verdict')]//li")), numbers = texts("//main//dd"),
    questions = length(grep("[?]$", texts("//main//h3")))
  )
}

test_that("a released campaign gets its page again, from a notebook that is written anew", {
  for (format in RELEASED_FORMATS) {
    folder <- released("campaign", format)
    kept <- file.path(folder, c("model.json", "platform.xml", "validation.json"))
    checksums <- tools::md5sum(kept)
    before <- page_findings(file.path(folder, "report.html"))
    result <- succeed(smpi_zoo("report", folder, "-o", page <- scratch("page.html")))
    now <- page_findings(page)
    expect_identical(setdiff(before$sections, now$sections), character())
    expect_gte(now$figures, before$figures)
    expect_identical(now[-(1:2)], before[-(1:2)])
    expect_identical(tools::md5sum(kept), checksums)
    expect_no_match(result$stderr, "edited")
    expect_match(readLines(file.path(folder, "report.Rmd")), "notebook_sections", all = FALSE)
  }
})

test_that("a released notebook that was edited is kept, and the message names the upgrade", {
  folder <- released("campaign", 2)
  notebook <- file.path(folder, "report.Rmd")
  append_line(notebook, "My notes.")
  edited <- readLines(notebook)
  expect_refusal(smpi_zoo("report", folder, "--notebook"), "no longer has. Rename the notebook")
  expect_identical(readLines(notebook), edited)
})

test_that("a released noisy export gives its times in plain smpirun", {
  for (format in RELEASED_FORMATS) {
    times_s <- library_pingpong(noisy_campaign(format), "none")
    expect_times(times_s, released_times(format)$noisy_s, 1e-4)
  }
})

test_that("a released spy log gives the same tables again, and a prediction", {
  log <- released("spy-log")
  tables <- c("messages", "calls", "sizes", "load", "ranks", "resources", "threads", "trace")
  read_tables <- function() lapply(file.path(log, paste0(tables, ".csv")), utils::read.csv)
  before <- read_tables()
  predicted <- utils::read.csv(file.path(log, "prediction.csv"))
  unlink(file.path(log, paste0(c(tables, "prediction"), ".csv")))
  succeed(smpi_zoo("spy", "--tables", log))
  expect_identical(Map(function(now, old) now[names(old)], read_tables(), before), before)

  succeed(smpi_zoo("spy", "--report", log, "--campaign", released("campaign"), "--bandwidth", "2x"))
  now <- utils::read.csv(file.path(log, "prediction.csv"))[names(predicted)]
  expect_identical(now$network, predicted$network)
  expect_equal(now[1, ], predicted[1, ])
  # With no network the physics has no say. With one, it may be corrected, but not past the wire.
  expect_equal(now$span_s[4], predicted$span_s[4], tolerance = 0.01)
  expect_gt(now$span_s[2], 6.4e6 / goodput(400))
  expect_identical(order(now$span_s[2:4]), 3:1)
})

test_that("a released job is followed, and resumed", {
  folder <- released("job")
  script <- file.path(folder, "job.sh")
  lines <- gsub("/srv/results", dirname(folder), readLines(script), fixed = TRUE)
  writeLines(gsub("/opt/smpi-zoo", BUILD, lines, fixed = TRUE), script)
  result <- succeed(testbed_script("--slurm", c(
    "smpi-zoo sbatch --status job", "smpi-zoo sbatch --resume job --wait"
  ), dirname(folder)))
  states <- "setting1 +done\nsetting2 +missing.*setting1 +done\nsetting2 +done"
  expect_match(result$stdout, states)
  expect_identical(substr(list.files(file.path(folder, "logs")), 1, 5), c("run-1", "run-2"))
  run <- file.path(folder, "runs", "setting2")
  expect_match(recorded(run, "Transport-Variables"), "UCX_RNDV_THRESH=20000")
})
