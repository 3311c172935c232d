planted_package <- function(...) {
  folder <- withr::local_tempdir(.local_envir = parent.frame())
  files <- utils::modifyList(list(
    core_a.R = "low <- function(high) high + 1",
    model_b.R = c("LIMIT <- 2", "middle <- function() low(LIMIT)"),
    show_c.R = "high <- function() lapply(1:2, middle)"
  ), list(...))
  Map(writeLines, files, file.path(folder, names(files)))
  folder
}

test_that("every R file has a layer, uses no later one, and lies on no cycle", {
  expect_identical(layer_faults(file.path(ROOT, "analysis", "R")), character())
})

test_that("the exported functions lie in their own layer", {
  defined <- top_level(file.path(ROOT, "analysis", "R"))
  files <- defined$file[match(setdiff(getNamespaceExports("smpizoo"), "main"), defined$name)]
  expect_match(files, "^api_")
})

test_that("each planted fault is found, and nothing else", {
  expect_identical(layer_faults(planted_package()), character())
  expect_identical(layer_faults(planted_package(tools.R = "x <- 1")), "no layer: tools.R")
  expect_identical(layer_faults(planted_package(io_d.R = "LIMIT <- 3")), "defined twice: LIMIT")
  expect_identical(
    layer_faults(planted_package(io_d.R = "f <- function(x = LIMIT) Map(high, x)")),
    c("backward: io_d.R uses LIMIT of model_b.R", "backward: io_d.R uses high of show_c.R")
  )
  ring <- planted_package(
    io_x.R = "x <- function() y()", io_y.R = "y <- function() z()", io_z.R = "z <- function() x()",
    io_outside.R = "outside <- function() x()"
  )
  expect_identical(layer_faults(ring), paste("cycle:", c(
    "io_x.R uses y of io_y.R", "io_y.R uses z of io_z.R", "io_z.R uses x of io_x.R"
  )))
})
