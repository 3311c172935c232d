table_rows <- function(config) {
  lengths(strsplit(config[names(config) %in% c(OVERHEAD_OPTIONS, FACTOR_OPTIONS)], ";"))
}

expect_few_close_rows <- function(model, label) {
  link <- nominal_link(model)
  config <- smpi_config(model, link)
  misfits <- function(sizes) {
    abs(smpi_times(config, link, sizes)$pingpong / curve_time(model$curves$pingpong, sizes) - 1)
  }
  spread <- round(exp(seq(0, log(model$range_bytes[2]), length.out = 3000)))
  edges <- unlist(lapply(config[FACTOR_OPTIONS], \(table) parse_pieces(table)$above_bytes[-1]))
  edges <- clamp(c(outer(edges - ENVELOPE_BYTES, 0:1, `+`)), 1, model$range_bytes[2])
  expect_lte(max(table_rows(config)), 32, label = label)
  expect_lt(max(misfits(c(spread, edges))), 0.03, label = label)
  expect_lt(mean(misfits(spread)), 0.005, label = label)
}

# Pieces of any slope, some of which grow more slowly than the wire, and overheads that may overlap.
random_model <- function(has_bucket) {
  between <- function(low, high, count = 1) exp(stats::runif(count, log(low), log(high)))
  latency_s <- between(5e-7, 5e-5)
  wire <- 1 / if (has_bucket) between(1e6, 3e7) else between(1e8, 1e10)
  pieces <- function(count, part, slope) {
    starts <- c(0, sort(sample(log_grid(8, if (has_bucket) 1e4 else 1e6, 30), count - 1)))
    new_curve(
      starts, part * latency_s * cumprod(between(0.9, 1.5, count)), slope * between(0.8, 2, count)
    )
  }
  slope <- if (has_bucket) 5e-10 else wire
  curves <- list(
    pingpong = pieces(sample(10, 1), 1, slope), send = pieces(sample(8, 1), 0.4, slope / 4),
    isend = pieces(40, 0.01, slope / 10), recv = pieces(sample(8, 1), 0.4, slope / 4)
  )
  if (has_bucket) curves$pingpong <- rbind(curves$pingpong, new_curve(3e4, -1.5e4 * wire, wire))
  synchronous <- round(between(2e3, 3e5))
  new_model(list(
    hosts = c("a", "b"), range_bytes = c(1, 1e7), curves = curves,
    bursts = list(bytes = 1.5e4 * has_bucket),
    thresholds = list(detached_from_bytes = synchronous %/% 3, synchronous_from_bytes = synchronous)
  ))
}

test_that("any model gets at most 32 rows, within 3% everywhere and 0.5% on average", {
  for (seed in 1:12) {
    model <- withr::with_seed(seed, random_model(has_bucket = seed %% 2 == 0))
    expect_few_close_rows(model, paste("seed", seed))
    expect_few_close_rows(all_synchronous(model), paste("seed", seed, "for S4U"))
  }
})

test_that("pieces that SMPI can express get one row each, which is exact", {
  model <- fit_model(planted_campaign())
  link <- nominal_link(model)
  config <- smpi_config(model, link)
  expect_lte(max(table_rows(config)), nrow(model$curves$pingpong))
  sizes <- curve_corners(model$curves$pingpong, model$range_bytes)
  expect_equal(
    smpi_times(config, link, sizes)$pingpong, curve_time(model$curves$pingpong, sizes),
    tolerance = 1e-6
  )
})

test_that("the files say what was measured, and users' text stays inside their comments", {
  text <- 'x --> <host id="evil" speed="1f"/> & \001\xff\n-- y-'
  model <- fit_model(planted_campaign(count = 300, metadata = list(
    Started = "2024-05-06T07:08:09Z", "MPI-Library" = "Some MPI 1.2", Source = text,
    Transport = "RoCE", Device = "mlx5_0:1"
  )))
  folder <- withr::local_tempfile()
  export_platform(model, folder)
  for (path in file.path(folder, EXPORTED_PLATFORMS)) {
    document <- xml2::read_xml(path)
    comments <- paste(xml2::xml_text(xml_all(document, "//comment()")), collapse = "\n")
    facts <- c("left and right", "2024-05-06", "MPI 1.2", "RoCE on mlx5_0:1", "evil", "HOST/link")
    for (fact in c(facts, "Verdict: none yet")) expect_match(comments, fact, fixed = TRUE)
    expect_length(grep("<host ", readLines(path)), 2)
  }
})
