# The cores that a rank's threads have.

# Those of the smallest host with a rank; NULL if nobody measured or stated them.
node_cores <- function(model, file) {
  if (is.null(file)) model$node$cores else min(zone_hosts(file$topology$zones, file$hosts)$cores)
}

# A rank has its share of the node, as it has when a launcher does not bind it. With `threads`, it
# has as many cores as that, if its share allows.
rank_cores <- function(model, request, ranks_per_node) {
  cores <- node_cores(model, request$file)
  if (is.null(cores)) {
    return(request$threads %||% 1)
  }
  min(request$threads, max(cores %/% ranks_per_node, 1))
}

uses_openmp <- function(program) {
  any(grepl("^lib[gi]?omp", names(needed_libraries(program, character()))))
}

# OpenMP would start as many threads as this machine has cores, and let them spin while they wait.
openmp_environment <- function(platform) {
  threads <- platform$threads %||% return(NULL)
  c(OMP_NUM_THREADS = format_whole(threads), OMP_WAIT_POLICY = "passive", GOMP_SPINCOUNT = "0")
}

# What OpenMP is told: the user's own setting wins over the rank's share.
openmp_threads <- function(request, cores) {
  given <- suppressWarnings(as.integer(sub(",.*", "", Sys.getenv("OMP_NUM_THREADS"))))
  request$threads %||% if (isTRUE(given > 0)) given else cores
}

# A rank may use its `cores`, and is expected to keep `per_rank` of them busy.
threads_mechanism <- function(request, cores) {
  is_threaded <- length(request$threads) || isTRUE(request$uses_openmp)
  busy <- if (is_threaded) min(openmp_threads(request, cores), cores)
  Filter(length, list(threads.cores = cores, threads.per_rank = busy))
}

threads_findings <- function(request, cores, ranks_per_node) {
  if (isTRUE(request$threads > cores)) {
    finding("few_cores", "note", threads = request$threads, cores = cores, ranks = ranks_per_node)
  }
}

# Time that the ranks did not compute, and that was not simulated either.
beside_findings <- function(account) {
  notable_s <- SPY_NOTABLE_SHARE * max(account$ranks$span_s)
  beside <- account$beside
  c(
    if (isTRUE(beside$waited_s > max(notable_s, 1e-3))) {
      finding("waited_here", "note", time_s = beside$waited_s)
    },
    if (isTRUE(beside$unseen_work_s > max(notable_s, 1e-2))) finding("unseen_threads", "note")
  )
}
