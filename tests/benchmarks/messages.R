# The CPU time of a million simulated messages, against that of the last release on the same work.
RELEASE <- "36d8643f9e9a68e006ab02e85bcc818c6bb784b0"
MESSAGES <- 1e6
RANKS_PER_NODE <- 16
NEIGHBOURS <- c(ring = 1, halo = 4)

# Places in the release's records and events, in words of 32 bits.
RANKS_WORD <- 2
EVENT_WORDS <- 12
PEER_WORD <- 7

built_release <- function() {
  folder <- file.path(BUILD, "release")
  if (!dir.exists(folder)) {
    succeed(run_program(c("git", "clone", "-qn", ROOT, folder)))
    succeed(run_program(c("git", "checkout", "-q", RELEASE), wd = folder))
  }
  succeed(run_program(c("make", "-s", "-j2", "all"), c(MAKEFLAGS = ""), 900, folder))
  file.path(folder, "build", "bin", "smpi-zoo")
}

commands <- c(release = built_release(), today = file.path(BUILD, "bin", "smpi-zoo"))
campaigns <- lapply(commands, function(command) {
  campaign <- scratch()
  tables <- c(shared_path("data", "scale", "athena", "small"), "--table-ranks-per-node", 28)
  succeed(run_program(c(command, "fit", tables, "-o", campaign)))
  campaign
})
simulated <- compile("halo.c", "smpicc", "-O2")
real <- compile("halo.c", "mpicc.openmpi", "-O2")

# Both read the release's traces. No machine here runs 1,024 ranks, so each gets the events of the
# first of nine real ones, with its own neighbours.
trace_of <- function(ranks, words) {
  log <- scratch("log")
  spying <- c(commands[["release"]], "spy", "--trace", "-o", log, "--", launcher("openmpi", 9))
  succeed(run_program(c(spying, real, words), c(OMPI_MCA_mpi_yield_when_idle = 1)))
  files <- function(pattern) Sys.glob(file.path(log, "records", "*", pattern))
  words_of <- function(file) readBin(file, "integer", file.size(file) / 4)
  record <- words_of(files("0-*.record"))
  is_rank <- lapply(0:8, function(rank) {
    words_of(files(paste0(rank, "-*.record")))[seq_along(record)] == rank
  })
  rank_place <- which(Reduce(`&`, is_rank))
  events <- matrix(words_of(files("0-*.trace")), nrow = EVENT_WORDS)
  offsets <- c(1, -1, sqrt(ranks), -sqrt(ranks))[match(events[PEER_WORD, ], c(1, 8, 3, 6))]
  folder <- files("")
  unlink(files(c("*.record", "*.trace")))
  for (rank in seq_len(ranks) - 1L) {
    events[PEER_WORD, !is.na(offsets)] <- as.integer((rank + stats::na.omit(offsets)) %% ranks)
    record[c(RANKS_WORD, rank_place)] <- c(as.integer(ranks), rep(rank, length(rank_place)))
    writeBin(record, file.path(folder, paste0(rank, "-1.record")))
    writeBin(c(events), file.path(folder, paste0(rank, "-1.trace")))
  }
  log
}

cpu_s <- function(version, ranks, subject) {
  figures <- scratch("time")
  succeed(run_program(timeout_s = 600, c(
    "/usr/bin/time", "-f", "%U %S", "-o", figures, commands[[version]], "simulate",
    campaigns[[version]], "--nodes", ranks / RANKS_PER_NODE, "--ranks-per-node", RANKS_PER_NODE,
    subject
  )))
  sum(scan(figures, quiet = TRUE))
}

subjects <- list(
  source = function(ranks, words) c("--", simulated, words),
  trace = function(ranks, words) c("--trace", trace_of(ranks, words))
)
cases <- expand.grid(
  pattern = names(NEIGHBOURS), ranks = c(64, 1024), from = names(subjects), stringsAsFactors = FALSE
)
for (case in split(cases, seq_len(nrow(cases)))) {
  neighbours <- NEIGHBOURS[[case$pattern]]
  steps <- c(start_up = 1, whole = 1 + round(MESSAGES / case$ranks / neighbours))
  runs <- lapply(steps, \(count) subjects[[case$from]](case$ranks, c(1000, count, neighbours)))
  times_s <- vapply(names(commands), function(version) {
    cpu_s(version, case$ranks, runs$whole) - cpu_s(version, case$ranks, runs$start_up)
  }, 1)
  name <- sprintf("%s on %d ranks, from %s", case$pattern, case$ranks, case$from)
  figure(name, times_s[["today"]], "s")
  figure("  against the release", times_s[["today"]] / times_s[["release"]], "x", at_most = 0.5)
}
