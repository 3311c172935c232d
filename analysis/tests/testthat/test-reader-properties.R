# Whatever a file holds, a reader gives a result or a message of ours. SMPI_ZOO_PROPERTY_CASES
# raises the number of seeds.

SEEDS <- seq_len(as.integer(Sys.getenv("SMPI_ZOO_PROPERTY_CASES", "15")))

# The result, or NULL after a refusal. R's own errors and warnings fail the test.
result_or_refusal <- function(work, label) {
  blame <- function(condition) {
    fail(paste(label, conditionMessage(condition), deparse(conditionCall(condition))[1]))
    NULL
  }
  tryCatch(
    withCallingHandlers(work, smpizoo_warning = function(condition) invokeRestart("muffleWarning")),
    smpizoo_error = function(condition) NULL,
    error = blame,
    warning = blame
  )
}

file_bytes <- function(path) readBin(path, "raw", file.size(path))

scramble <- function(path) {
  bytes <- file_bytes(path)
  places <- sample(length(bytes), min(sample(c(1, 3, 30), 1), length(bytes)))
  telling <- charToRaw("0019.,;:-e#\"|<>/= \t\n")
  writeBin(switch(sample(5, 1),
    replace(bytes, places, as.raw(sample(0:255, length(places), TRUE))),
    replace(bytes, places, sample(telling, length(places), TRUE)),
    bytes[-places],
    bytes[seq_len(places[1])],
    c(bytes[places[1]:length(bytes)], bytes)
  ), path)
  path
}

tool_outputs <- function() {
  list(
    osu = osu_lines(), imb = imb_lines(), netpipe_3 = netpipe3_lines(),
    netpipe_5 = netpipe5_lines(),
    netpipe_terminal = netpipe_progress_lines(), plain = plain_lines(),
    spaced = plain_lines("size   time (us)", "%.0f %.2f")
  )
}

LOG_LINES <- c(
  "", "srun: job 4242 queued", "[node7:311] 1 more process has sent help", "real 0m12.3s",
  "--------",
  "2024-05-01 12:00:00 done", "4 ranks on 2 nodes", "{\"rank\": 1, \"time\": 17.5}", "17"
)

test_that("a log around a table, lost rows and a cut never change the rows that are read", {
  for (name in names(tool_outputs())) {
    read <- 0
    for (seed in SEEDS) {
      set.seed(seed)
      lines <- tool_outputs()[[name]]
      lines <- lines[-(length(lines) - sample(20, 2))]
      for (line in sample(LOG_LINES, 3)) lines <- append(lines, line, sample(0:length(lines), 1))
      path <- text_file(lines)
      if (seed %% 2) writeBin(utils::head(file_bytes(path), -sample(60, 1)), path)
      campaign <- result_or_refusal(read_campaign(path), paste(name, seed))
      if (!is.null(campaign)) expect_lt(table_misread(campaign), 0.005, label = paste(name, seed))
      read <- read + !is.null(campaign)
    }
    expect_gte(read, 0.8 * length(SEEDS), label = name)
  }
})

test_that("a scrambled table gives a platform that passes its checks, or a refusal", {
  for (name in names(tool_outputs())) {
    for (seed in SEEDS) {
      set.seed(seed)
      path <- scramble(text_file(tool_outputs()[[name]]))
      campaign <- result_or_refusal(read_campaign(path), paste(name, seed))
      if (is.null(campaign) || seed %% 5 != 0) next
      model <- result_or_refusal(fit_model(campaign), paste(name, seed))
      if (!is.null(model)) expect_no_error(export_platform(model, tempfile()))
    }
  }
})

test_that("any smooth table with steps and noise is reproduced in 8 pieces", {
  for (seed in SEEDS) {
    set.seed(seed)
    sizes <- if (seed %% 2) {
      c(0, TABLE_SIZES)
    } else {
      sort(unique(c(1:4, outer(c(-3, 0, 3), c(2, 3) %o% 2^(3:21), `+`))))
    }
    steps <- rowSums(outer(sizes, 2^runif(3, 5, 18), `>=`) %*% diag(runif(3, 0, 1.5)))
    time_us <- 10^runif(1, -0.7, 2) * (1 + steps) + sizes / 10^runif(1, 2, 4.3)
    time_us <- time_us * exp(rnorm(length(sizes), 0, 0.02))
    model <- fit_model(import_lines(c("size,time (us)", paste(sizes, time_us, sep = ","))))
    expect_lte(nrow(model$curves$pingpong), 8)
    expect_lt(mean(abs(curve_time(model$curves$pingpong, sizes) * 1e6 / time_us - 1)), 0.03)
    expect_no_error(export_platform(model, tempfile()))
  }
})

test_that("scrambled campaigns, models and platform-calibration files are read or refused", {
  campaign <- import_lines(osu_lines())
  model <- fit_model(campaign)
  rows <- function(calls) {
    sprintf("%s,%.0f,0.5,%e", calls, rep(TABLE_SIZES, each = length(calls)), 1e-6)
  }
  for (seed in SEEDS) {
    set.seed(seed)
    for (file in c("zoo.csv", "zoo.meta", "model.json", "a_PingPong.csv", "a_Recv.csv")) {
      folder <- tempfile()
      save_campaign(campaign, folder)
      write_model(model, file.path(folder, "model.json"))
      writeLines(rows(c("MPI_Send", "MPI_Recv")), file.path(folder, "a_PingPong.csv"))
      writeLines(rows("MPI_Isend"), file.path(folder, "a_Isend.csv"))
      writeLines(rows("MPI_Recv"), file.path(folder, "a_Recv.csv"))
      read <- switch(substr(file, 1, 1),
        z = function() read_campaign(folder),
        m = function() read_model(folder),
        a = function() read_campaign(file.path(folder, "a"))
      )
      if (seed == 1) expect_type(read(), "list")
      scramble(file.path(folder, file))
      result_or_refusal(read(), paste(file, seed))
    }
  }
})

test_that("scrambled platforms and flags give findings or a refusal", {
  folder <- tempfile()
  export_platform(fit_model(import_lines(osu_lines())), folder)
  faulty <- 0
  for (file in c("platform.xml", "cfg-flags.txt")) {
    for (seed in SEEDS) {
      set.seed(seed)
      path <- scramble(text_file(readLines(file.path(folder, file))))
      found <- result_or_refusal(check_text(path)$findings, paste(file, seed))
      faulty <- faulty + (is.null(found) || "fault" %in% found$severity)
    }
  }
  expect_gt(faulty, length(SEEDS))
})
