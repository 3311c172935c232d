# test-simgrid-4.R runs the same programs, and the one with MPI_Isendrecv, which 3.32 lacks.
CASES <- VALUE_CASES[names(VALUE_CASES) != "isendrecv_meets_sendrecv.c"]

delayedAssign("built", {
  folder <- dirname(scratch())
  succeed(run_program(c("sh", "-ec", stage_value_cases(CASES, folder)), wd = folder))
  folder
})

expect_all_right <- function() {
  expect_right_values(CASES, \(nodes, command) {
    output_lines(simulate_result(nodes, 1, command, wd = built))
  })
  sweep <- 'echo 7 | smpi-zoo simulate "$0" --nodes 2,3 -o sweep -- ./habits stdin'
  lines <- output_lines(run_program(c("sh", "-c", sweep, released("campaign")), wd = built))
  expect_identical(grep("^steps", lines, value = TRUE), rep("steps=7", 2))
}

test_that("programs that SimGrid gets wrong give their right values", {
  expect_all_right()
})

test_that("they do so too with a SimGrid that calls its own functions directly", {
  folder <- scratch("symbolic")
  succeed(run_program(c(shared_path("judge", "symbolic-simgrid"), folder)))
  withr::local_path(file.path(folder, "bin"))
  expect_all_right()
})
