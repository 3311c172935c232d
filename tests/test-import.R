other_tool <- function(name) shared_path("data", "other-tools", name)

fitted_from <- function(path, ...) {
  folder <- scratch()
  succeed(smpi_zoo("fit", path, "-o", folder, ...))
  folder
}

# Read without the product: the rows that start with a size, and one of their columns.
published_table <- function(path, column) {
  fields <- strsplit(trimws(grep("^ *[0-9]+ +[0-9]", readLines(path), value = TRUE)), " +")
  field <- function(number) as.numeric(vapply(fields, `[`, "", number))
  data.frame(size_bytes = field(1), time_s = field(column) * 1e-6)
}

test_that("SimGrid reproduces each public ping-pong table within 3%, in at most 8 pieces", {
  columns <- c(
    "osu_latency-5.6.out" = 2, "imb-2019.out" = 3, "osu_latency-5.8-job-log.out" = 2,
    "osu_latency-7.5.out" = 2
  )
  at_4_mib <- vapply(names(columns), function(name) {
    table <- published_table(other_tool(name), columns[[name]])
    folder <- fitted_from(other_tool(name))
    simulated_s <- simulated_pingpong(folder, table$size_bytes)
    expect_gte(length(simulated_s), 23)
    expect_lte(mean(abs(simulated_s / table$time_s - 1)), 0.03)
    tables <- platform_options(folder)[c("smpi/bw-factor", "smpi/lat-factor")]
    expect_lte(max(lengths(strsplit(tables, ";"))), 8)
    expect_false(any(smpizoo::check_configuration(folder)$findings$severity == "fault"))
    simulated_s[table$size_bytes == 2^22]
  }, 1)
  expect_lte(abs(at_4_mib[[1]] / at_4_mib[[2]] - 1), 0.03)
})

test_that("the other public tables are refused with their reason, and nothing is written", {
  reasons <- c(
    "imb-multi.out" = "too short", "netpipe-3-cut-short.out" = "too short",
    "osu_bw-5.6.out" = "no ping-pong: it streams"
  )
  for (name in names(reasons)) {
    folder <- scratch()
    expect_refusal(smpi_zoo("fit", other_tool(name), "-o", folder), reasons[[name]])
    expect_false(file.exists(folder))
  }
})

test_that("a plain table becomes a campaign that every later command takes", {
  sizes <- 2^(0:12)
  path <- scratch("table.txt")
  writeLines(paste(sizes, 2 * (0.005 + sizes * 1024 / 2e6)), path)
  expect_refusal(smpi_zoo("fit", path, "-o", scratch()), "--time-unit")
  expect_refusal(smpi_zoo("fit", path, "--time-unit", "days"), "takes one of", status = 2L)
  folder <- scratch()
  flags <- c("--time-unit", "ms", "--size-unit", "KiB", "--round-trip")
  fit <- succeed(smpi_zoo("fit", path, "-o", folder, flags))
  expect_match(fit$stdout, "sizes in KiB, and\\s+round\\s+trips\\s+in\\s+ms")
  expect_match(fit$stderr, "cannot tell overheads, thresholds or sharing")
  expect_equal(simulated_pingpong(folder, c(3000, 3e6)) / (5e-6 + c(3000, 3e6) / 2e9), c(1, 1),
    tolerance = 0.005
  )
  model <- readLines(file.path(folder, "model.json"))
  succeed(smpi_zoo("fit", folder))
  expect_identical(readLines(file.path(folder, "model.json")), model)
  expect_match(succeed(smpi_zoo("validate", folder))$stdout, "table's own rows.*Verdict: usable")
  elsewhere <- file.path(planted_platform(latency_s = 1e-4), "platform.xml")
  expect_match(smpi_zoo("validate", folder, "--platform", elsewhere)$stdout, "Verdict: bad")
})

test_that("a zip archive gives the samples of its files, and a damaged one is refused", {
  archive <- shared_path("data", "repeats", "paravance-run1.zip")
  folder <- scratch("unpacked")
  utils::unzip(archive, exdir = folder, junkpaths = TRUE)
  expect_identical(smpizoo::read_campaign(archive)$zoo, smpizoo::read_campaign(folder)$zoo)
  bytes <- readBin(archive, "raw", file.size(archive))
  damaged <- scratch("damaged.zip")
  for (seed in 1:12) {
    set.seed(seed)
    place <- sample(length(bytes), 1)
    flipped <- replace(bytes, place, xor(bytes[place], as.raw(1)))
    writeBin(if (seed %% 4) flipped else bytes[1:place], damaged)
    expect_error(smpizoo::read_campaign(damaged), "damaged or cut", class = "smpizoo_error")
  }
})

test_that("an archive of other files, or one that unpacks beyond the limit, is refused", {
  folder <- dirname(scratch())
  pack <- function(name) {
    writeLines("MPI_Send,1,0,1e-6", file.path(folder, name))
    archive <- scratch("packed.zip")
    succeed(run_program(c("zip", "-q", archive, name), wd = folder))
    archive
  }
  expect_error(smpizoo::read_campaign(pack("notes.txt")), "without platform-calibration's")
  archive <- pack("a_PingPong.csv")
  bytes <- readBin(archive, "raw", file.size(archive))
  unpacked_size <- grepRaw(as.raw(c(0x50, 0x4b, 1, 2)), bytes, fixed = TRUE) + 24:27
  writeBin(replace(bytes, unpacked_size, writeBin(2000000000L, raw(), endian = "little")), archive)
  expect_error(smpizoo::read_campaign(archive), "unpacks to 2 GB, more than the limit")
})

test_that("R's fit_platform() writes what the command writes", {
  table <- untidy("lab_pingpong.csv")
  flags <- c("--fat-tree", "2x4", "--oversubscription", 2, "--ranks-per-node", 3)
  succeed(smpi_zoo("fit", table, flags, "-o", by_command <- scratch()))
  model <- suppressWarnings(smpizoo::fit_platform(
    table, by_function <- scratch(),
    fat_tree = c(2, 4), oversubscription = 2, ranks_per_node = 3
  ))
  expect_identical(model$machine$sizes, c(2, 4))
  expect_identical(list.files(by_function), list.files(by_command))
  same <- c("model.json", "hostfile", "zoo.csv")
  expect_identical(folder_contents(by_function)[same], folder_contents(by_command)[same])
})
