test_that("less evidence never narrows the range", {
  withr::local_seed(1)
  for (case in 1:200) {
    cores <- sample(c(1, 2, 14, 64), 1)
    rates <- data.frame(cores = 1:cores, bytes_per_s = pmin(1:cores, stats::runif(1, 0.8, 20)))
    memory <- list(rates = rates, cores_per_domain = cores)
    ranks <- sample(128, 1)
    prediction <- list(
      span_s = 1, busiest_share = stats::runif(1), margins = c(fit = stats::runif(1, 0, 0.5)),
      parts = data.frame(time_s = 1), placement = rep("node", ranks)
    )
    model <- list(hosts = c("a", "b"), variation = list(over_time = stats::runif(1, 0, 0.3)))
    computing <- list(source = "timed", likeness = "same", per_node = 1)
    width <- function(model, computing, memory) {
      doubts <- prediction_doubts(prediction, model, computing, memory)
      diff(log(with_doubts(prediction, doubts)$range_s)) + 1e-12
    }
    anchored <- computing
    anchored[c("anchor", "per_node")] <- list(list(real_s = 10^stats::runif(1, -1, 1)), ranks)
    widths <- c(
      width(model, anchored, memory), width(model, computing, memory),
      width(model, computing, c(memory, assumed = "cache")), width(model, computing, NULL),
      width(model["hosts"], computing, NULL),
      width(model["hosts"], replace(computing, "likeness", "scaled"), NULL),
      width(model["hosts"], replace(computing, "likeness", "unknown"), NULL)
    )
    if (any(diff(widths) < -1e-9)) break
  }
  expect_gte(min(diff(widths)), -1e-9)
})

test_that("a further cause widens the range in quadrature", {
  prediction <- with_doubts(list(span_s = 2), rbind(network = c(low = 0.3, high = 0)))
  expect_equal(with_doubt(prediction, "steps", 0.4)$range_s, 2 * exp(c(-0.5, 0.4)))
})

test_that("folded ranks are unfolded onto full nodes, and met the contention of their cores", {
  log <- list(
    metadata = list("Code-Warning-1" = "folded"),
    resources = data.frame(host = rep(c("a", "b"), each = 8), cores = c("0-1,4", "1"))
  )
  expect_equal(ranks_at_once(log), 3)
  expect_equal(as.vector(table(logged_hosts(log, list(node = list(cores = 4))))), rep(4, 4))
  expect_equal(logged_hosts(log, list(node = list(cores = 8))), log$resources$host)
})
