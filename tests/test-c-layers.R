module_of <- tools::file_path_sans_ext

# A copy of the C sources with one more line at the end of a file.
planted_dependencies <- function(file, line) {
  root <- dirname(scratch())
  file.copy(Filter(dir.exists, file.path(ROOT, C_ROOTS)), root, recursive = TRUE)
  cat(line, "\n", file = file.path(root, file), append = TRUE)
  c_dependencies(root)
}

dependencies <- c_dependencies(ROOT)

test_that("no C modules or folders form a circle", {
  expect_identical(circling(dependencies, module_of), character())
  expect_identical(circling(dependencies, dirname), character())
})

test_that("the graph knows every global that the compiler finds in the benchmark", {
  sources <- list.files(file.path(ROOT, "bench"), "[.]c$", recursive = TRUE)
  sources <- file.path("bench", sources[!grepl("_test[.]c$|^route/", sources)])
  objects <- file.path(BUILD, "objects", "real", sub("c$", "o", sources))
  listed <- succeed(run_program(c("nm", "--extern-only", "--defined-only", objects)))$stdout
  definitions <- attr(dependencies, "definitions")
  expect_setequal(
    c("main", definitions$values[definitions$ind %in% sources]),
    matches_in(listed, "(?m)^\\w+ \\w \\K\\w+$")
  )
})

test_that("a circle is found, whether a call or an include closes it", {
  call <- planted_dependencies("bench/core/clock.c", "static void ring(void) { sz_signal(1); }")
  expect_true(all("bench/core/clock -> bench/core/messages" %in% circling(call, module_of)))
  expect_identical(circling(call, dirname), character())
  include <- planted_dependencies("spy/remark.c", "#include \"spy/recorder/ticks.h\"")
  expect_identical(circling(include, module_of), character())
  expect_true(all(c("spy -> spy/recorder", "spy/recorder -> spy") %in% circling(include, dirname)))
})
