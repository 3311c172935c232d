# NetPIPE and the zoo measure the same shaped link. Each one's platform then predicts, in SimGrid,
# the ping-pongs of a third run that neither has seen.

TESTBED <- c("--rate", "200mbit")
LARGEST_BYTES <- 2^23

# NetPIPE's time ends with its last row: MPI_Finalize can hang over UCX's TCP.
run_netpipe <- function(output) {
  pinned <- sprintf("exec taskset -c $PMI_RANK NPmpich2 -u %.0f -o %s", LARGEST_BYTES, output)
  launch <- c("mpiexec.mpich", "-hosts", "node1,node2", "-n", 2, "sh", "-c", pinned)
  process <- start_program(c("smpi-zoo", "testbed", TESTBED, "--", launch))
  on.exit(process$kill_tree())
  last_row <- sprintf("^ *%.0f ", LARGEST_BYTES + 3)
  is_done <- function() file.exists(output) && any(grepl(last_row, readLines(output, warn = FALSE)))
  while (!is_done()) {
    if (!process$is_alive() && !is_done()) stop("NetPIPE ended early")
    Sys.sleep(0.25)
  }
}

run_zoo <- function(folder, budget_s, seed) {
  succeed(on_testbed(TESTBED, c(
    "smpi-zoo", "measure", "--only", "zoo", "--budget", budget_s, "--seed", seed,
    "--max-size", sprintf("%.0f", LARGEST_BYTES), "-o", folder
  )))
}

# In percent. Each fifth of a decade counts once, with the trimmed mean of its samples.
prediction_error <- function(platform, measured) {
  sizes <- sort(unique(measured$size_bytes))
  ratio <- measured$time_s / simulated_pingpong(platform, sizes)[match(measured$size_bytes, sizes)]
  cells <- tapply(ratio, floor(5 * log10(pmax(measured$size_bytes, 1))), mean, trim = 0.1)
  100 * expm1(mean(abs(log(cells))))
}

pingpongs <- function(folder) {
  campaign <- smpizoo::read_campaign(folder)
  rows <- which(campaign$zoo$operation == "pingpong")
  rows <- rows[order(campaign$zoo$size_bytes[rows])]
  cell <- floor(5 * log10(pmax(campaign$zoo$size_bytes[rows], 1)))
  evenly <- function(rows) rows[unique(round(seq(1, length(rows), length.out = 100)))]
  rows <- unlist(lapply(split(rows, cell), evenly))
  data.frame(
    size_bytes = campaign$zoo$size_bytes[rows], time_s = smpizoo:::sample_times(campaign, rows)
  )
}

table <- scratch("np.out")
folders <- c(netpipe = scratch(), zoo = scratch(), fresh = scratch())
netpipe_s <- elapsed_s(run_netpipe(table))
zoo_s <- elapsed_s(run_zoo(folders[["zoo"]], floor(netpipe_s / 5) - 3, seed = 1))
run_zoo(folders[["fresh"]], 15, seed = 2)
succeed(smpi_zoo("fit", table, "-o", folders[["netpipe"]]))
succeed(smpi_zoo("fit", folders[["zoo"]]))
fresh <- pingpongs(folders[["fresh"]])
netpipe_error <- prediction_error(folders[["netpipe"]], fresh)

figure("NetPIPE: measuring", netpipe_s, "s")
figure("the zoo: measuring, with its launch", zoo_s, "s", at_most = signif(netpipe_s / 5, 3))
figure("NetPIPE's platform against fresh samples", netpipe_error, "%")
figure(
  "the zoo's platform against fresh samples", prediction_error(folders[["zoo"]], fresh), "%",
  at_most = signif(netpipe_error, 3)
)
# The fresh samples are drawn as the zoo draws its own, so here is the view from NetPIPE's side.
table_error <- function(name) prediction_error(folders[[name]], pingpongs(folders[["netpipe"]]))
figure("NetPIPE's platform against NetPIPE's table", table_error("netpipe"), "%")
figure("the zoo's platform against NetPIPE's table", table_error("zoo"), "%")
