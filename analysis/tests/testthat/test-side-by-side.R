test_that("copies give the values, warnings and first error that one R would", {
  for (may_copy in c(FALSE, TRUE)) {
    withr::local_options(smpizoo.may_copy = may_copy)
    values <- list_side_by_side(a = 1, b = NULL, pid = Sys.getpid(), c = list_side_by_side(2))
    expect_identical(values[-3], list(a = 1, b = NULL, c = list(2)))
    expect_identical(values$pid == Sys.getpid(), copies_allowed() == 1)
    said <- testthat::capture_warnings(expect_error(
      list_side_by_side(caution("one"), caution("two"), refuse("three"), refuse("four")), "three",
      class = "smpizoo_error"
    ))
    expect_identical(said, c("one", "two"))
  }
})

test_that("the work of a copy that is killed is missed", {
  withr::local_options(smpizoo.may_copy = TRUE)
  skip_if(copies_allowed() == 1, "needs two cores")
  expect_error(list_side_by_side(1, tools::pskill(Sys.getpid(), tools::SIGKILL)), "was lost")
})
