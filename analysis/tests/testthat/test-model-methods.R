CAMPAIGN <- planted_campaign(count = 1000, noise = 0.03, outliers = 0.01)
MODEL <- fit_model(CAMPAIGN)

test_that("coef, confint and predict give the planted truth back", {
  truth <- planted_curves()$pingpong
  expect_equal(coef(MODEL, "pingpong")$from_bytes, truth$from_bytes, tolerance = 0.05)
  expect_identical(nrow(coef(MODEL)), sum(vapply(MODEL$curves, nrow, 1L)))
  sizes <- c(10, 3000, 2e4, 1e6)
  expect_equal(predict(MODEL, sizes) / curve_time(truth, sizes), rep(1, 4), tolerance = 0.02)
  mixed <- data.frame(operation = c("recv", "pingpong"), size_bytes = 10)
  expect_equal(1e6 * predict(MODEL, mixed), c(0.5, 2.01), tolerance = 0.02)
  one <- predict(MODEL, 1e6, interval = "prediction", level = 0.8)
  expect_equal(log(one$high_s / one$low_s) / (2 * stats::qnorm(0.9) * 0.03), 1, tolerance = 0.5)
  typical <- predict(MODEL, 1e6, interval = "confidence", level = 0.8)
  expect_lt(typical$high_s - typical$low_s, (one$high_s - one$low_s) / 3)

  narrow <- confint(MODEL, level = 0.9)
  wide <- confint(MODEL, level = 0.99)
  expect_true(all(wide$low <= narrow$low & narrow$low <= narrow$estimate))
  expect_true(all(wide$high >= narrow$high & narrow$high >= narrow$estimate))
  threshold <- confint(MODEL, "from_bytes", operation = "send")
  expect_identical(c(threshold$low, threshold$high), c(70000, 70000))
})

test_that("a model answers the same after a trip through model.json", {
  one_piece <- replace(planted_curves(), "isend", list(planted_curve(c(0, 0.3, 20))))
  for (model in list(MODEL, fit_model(planted_campaign(one_piece, 200), pin = c(recv = 100)))) {
    path <- withr::local_tempfile()
    write_model(model, path)
    again <- read_model(path)
    expect_equal(confint(again), confint(model), tolerance = 1e-6)
    expect_identical(format(summary(again)), format(summary(model)))
    expect_equal(plan_follow_ups(again), plan_follow_ups(model))
    expect_equal(noise_mechanism(again, 1), noise_mechanism(model, 1))
    expect_equal(
      predict(again, 99, "isend", "prediction"), predict(model, 99, "isend", "prediction")
    )
  }
})

test_that("wrong questions get a reason", {
  expect_error(predict(MODEL, -1), "sizes of 0 bytes or more")
  expect_error(predict(MODEL, 1, "bcast"), "'bcast' is no operation")
  expect_warning(predict(MODEL, 1e9), "extrapolates")
  expect_error(confint(MODEL, level = 0.5), "0.9, 0.95, 0.99")
  expect_error(confint(MODEL, "latency"), "parm must be among")
})

test_that("a goal is reported as reached or missed", {
  expect_match(precision_sentences(fit_model(CAMPAIGN, precision = 50))[2], "50% was reached")
  missed <- fit_model(CAMPAIGN, precision = 0.1)
  expect_false(missed$precision$is_reached)
  expect_match(precision_sentences(missed)[2], "0.1% was not reached: [0-9]+ of [0-9]+ pieces miss")
})

test_that("pins and forbidden ranges hold, for all operations or for one", {
  model <- fit_model(CAMPAIGN, pin = c(300, isend = 5000), forbid = list(pingpong = c(1000, 2000)))
  breaks <- lapply(model$curves, curve_breaks)
  expect_true(all(vapply(breaks, function(sizes) 300 %in% sizes, TRUE)))
  expect_identical(names(Filter(function(sizes) 5000 %in% sizes, breaks)), "isend")
  expect_false(any(breaks$pingpong >= 1000 & breaks$pingpong <= 2000))
  expect_match(format(model), "forbidden from 1000 to 2000 B for pingpong", all = FALSE)

  expect_error(fit_model(CAMPAIGN, pin = 2e7), "cannot pin .* at 20000000 bytes")
  expect_error(fit_model(CAMPAIGN, pin = 100, forbid = 105), "both pinned and forbidden")
  expect_error(fit_model(CAMPAIGN, forbid = list(c(9, 3))), "from the smaller size to the larger")
  expect_warning(fit_model(CAMPAIGN, forbid = c(send = 7e4)), "the protocol changes there")
})

test_that("the command line's sizes are read as people type them", {
  flags <- parse_steering_flags(list(
    pin = "1420, Send:64 KiB,1e5", forbid = "1kB-4.5kB;recv:9000", precision = "2.5%"
  ))
  expect_equal(flags$pin, list(1420, send = 65536, 1e5))
  expect_equal(flags$forbid, list(c(1000, 4500), recv = 9000))
  expect_identical(flags$precision, 2.5)
  for (wrong in c("", "1-2", "big", "1.5", "-3", "12,", "bcast:12", "3 apples")) {
    expect_error(parse_steering_flags(list(pin = wrong)), class = "smpizoo_usage_error")
  }
})

test_that("a campaign prints its tables and its warnings, and the figures draw its samples", {
  warned <- planted_campaign(count = 50, metadata = list("Warning-1" = "the timer is coarse"))
  expect_output(print(warned), "Hosts: left, right.*zoo +200 .*Warning: the timer is coarse")
  figures <- lapply(list(plot_noise, plot_time_order), function(draw) draw(CAMPAIGN, MODEL))
  for (figure in c(figures, list(plot(MODEL, CAMPAIGN)))) {
    expect_no_warning(drawn <- ggplot2::ggplot_build(figure))
    expect_gte(max(vapply(drawn$data, nrow, 1L)), 800)
    expect_gt(nchar(figure$labels$caption), 80)
  }
})
