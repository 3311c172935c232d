# Programs of ../shared/programs to which SimGrid gives wrong values, with a test of the right ones.

says_ok <- function(lines) length(lines) > 0 && all(startsWith(lines, "ok "))

says <- function(...) \(lines) identical(sort(lines), c(...))

value_case <- function(ranks, is_right = says_ok, words = NULL, links = NULL) {
  list(ranks = ranks, is_right = is_right, words = words, links = links)
}

VALUE_CASES <- list(
  fortran_comm_free_silent.f90 = value_case(2, says(sprintf("rank %d: expected 2 got 2", 0:1))),
  fortran_comm_free.f90 = value_case(4, says(sprintf("ok rank %d", 0:3))),
  ibarrier_is_no_barrier.c = value_case(3, function(lines) {
    length(lines) == 3 && all(as.numeric(gsub(".* after | ms", "", lines)) > 49.9)
  }),
  rma_exclusive.c = value_case(4), op_reads_clock.c = value_case(4),
  freed_receive.c = value_case(2), bottom_collectives.c = value_case(2),
  reduce_column.c = value_case(2), testall_mixed.c = value_case(2), file_open.c = value_case(2),
  isendrecv_meets_sendrecv.c = value_case(2, says("rank 0 got 41", "rank 1 got 40")),
  habits.c = value_case(
    2, \(lines) all(sprintf("rank %1$d: library says %1$d, did 100 tasks", 0:1) %in% lines),
    words = c("lib", 1000), links = "-L. -lhabits -Wl,-rpath,$PWD"
  )
)

# Copies the sources into `folder`, and returns the shell script that builds them there.
stage_value_cases <- function(cases, folder) {
  file.copy(shared_path("programs", "own.h"), folder)
  file.copy(file.path(shared_path("programs"), c(names(cases), "habits_library.c")), folder)
  builds <- Map(function(source, case) {
    compiler <- if (endsWith(source, ".f90")) "smpif90" else "smpicc"
    paste(compiler, "-w", source, "-o", tools::file_path_sans_ext(source), case$links)
  }, names(cases), cases)
  paste(c("cc -shared -fPIC habits_library.c -o libhabits.so", builds), collapse = "; ")
}

# `lines_of` runs a command, from the folder of the build, on a number of nodes.
expect_right_values <- function(cases, lines_of) {
  for (source in names(cases)) {
    case <- cases[[source]]
    lines <- lines_of(case$ranks, c(file.path(".", tools::file_path_sans_ext(source)), case$words))
    testthat::expect_true(case$is_right(lines), label = paste(source, "gives", toString(lines)))
  }
}
