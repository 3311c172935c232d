# Writes platform-calibration's files for a round trip of 3 us, and returns their prefix.
write_calibration <- function(folder, name = "site", sizes = rep(2^(0:29), each = 10)) {
  prefix <- file.path(folder, name)
  write <- function(file, call, size, duration_s) {
    rows <- sprintf("%s,%.0f,1.500000,%.6e", call, size, duration_s)
    writeLines(rows, sprintf("%s_%s.csv", prefix, file))
  }
  write("PingPong", c("MPI_Send", "MPI_Recv"), rep(sizes, each = 2), c(1e-6, 2e-6))
  write("Isend", "MPI_Isend", sizes, 4e-7)
  write("Recv", "MPI_Recv", sizes, 3e-7)
  write("Wtime", "MPI_Wtime", 0, 0.25)
  write("Iprobe", "MPI_Iprobe", 1:30, 7e-8)
  prefix
}

edit_lines <- function(path, edit) writeLines(edit(readLines(path)), path)

test_that("a prefix, the folder and one of the files all give the same times", {
  folder <- withr::local_tempdir()
  prefix <- write_calibration(folder)
  for (path in c(prefix, paste0(prefix, c("_", "_Recv.csv")), folder, paste0(folder, "/"))) {
    zoo <- read_campaign(path)$zoo
    expect_equal(
      c(tapply(zoo$duration_s, zoo$operation, unique)) * 1e6,
      c(pingpong = 3, send = 1, isend = 0.4, recv = 0.3)
    )
  }
  calls <- fit_calls(read_campaign(prefix))
  expect_mapequal(unlist(calls) * 1e9, c(wtime_s = 25, iprobe_s = 70))
})

test_that("an import that was saved as a campaign gives the same curves", {
  imported <- read_campaign(write_calibration(withr::local_tempdir()))
  folder <- withr::local_tempdir()
  save_campaign(imported, folder)
  expect_equal(fit_model(read_campaign(folder))$curves, fit_model(imported)$curves)
})

test_that("a folder with two calibrations asks for one", {
  folder <- withr::local_tempdir()
  write_calibration(folder, "monday")
  write_calibration(folder, "friday")
  expect_error(read_campaign(folder), "several calibrations; name one: .*friday, .*monday")
})

test_that("a missing, shortened or shifted file is named", {
  prefix <- write_calibration(withr::local_tempdir())
  edit_lines(paste0(prefix, "_Isend.csv"), function(lines) lines[1:200])
  expect_match(campaign_caveats(read_campaign(prefix)), "site_Isend.csv may be cut: it has 200")
  file.remove(paste0(prefix, "_Recv.csv"))
  expect_error(read_campaign(prefix), "site_Recv.csv is missing")
  edit_lines(paste0(prefix, "_PingPong.csv"), function(lines) lines[-600])
  expect_error(read_campaign(prefix), "is cut: its last MPI_Send has no MPI_Recv")
  edit_lines(paste0(prefix, "_PingPong.csv"), function(lines) lines[-8])
  expect_error(read_campaign(prefix), "garbled at row 7")
})
