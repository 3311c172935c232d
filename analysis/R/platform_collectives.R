# The runtime's collective algorithms, and those of SimGrid's that an export may name. Most of these
# crash, hang or give wrong values on some layout, size or type, and so does each selector.

# The runtime's name for the rules of the campaign's own MPI library.
LIBRARY_RULES <- "library"

# A row for each algorithm of common/schedules, and for its form of two levels.
collective_algorithms <- local({
  rows <- NULL
  function() {
    if (is.null(rows)) {
      flat <- bind_rows(lapply(.Call(C_list_algorithms), as.data.frame))
      levelled <- flat[flat$has_two_levels, ]
      levelled$algorithm <- paste0("two-level-", levelled$algorithm)
      levelled$title <- paste("two-level", levelled$title)
      levelled$simgrid <- NA
      rows <<- rbind(replace(flat, "has_two_levels", FALSE), levelled)
    }
    rows
  }
})

# NA for the library's rules.
algorithm_rows <- function(operation, algorithm) {
  rows <- collective_algorithms()
  rows[match(paste(operation, algorithm), paste(rows$operation, rows$algorithm)), ]
}

SELECTOR_OPTION <- "smpi/coll-selector"

# Those that tests/programs/collectives.c finds right in SimGrid 3.32 and 4.0. A library's name
# stands for SimGrid's copy of its rules of choice. The first of each is nearest to what libraries
# do, of those that do not start all their flows at once, which is slow to simulate.
SAFE_ALGORITHMS <- list(
  barrier = c(
    "ompi_recursivedoubling", "ompi_bruck", "ompi_tree", "ompi_basic_linear", "mpich_smp",
    "mvapich2_pair", "mpich", "ompi", "mvapich2", "default"
  ),
  bcast = c(
    "binomial_tree", "scatter_LR_allgather", "scatter_rdb_allgather", "flattree",
    "mvapich2_knomial_intra_node", "default"
  ),
  reduce = c("binomial", "ompi_basic_linear", "default"),
  allreduce = c("rdb", "redbcast", "mpich"),
  gather = c("ompi_binomial", "ompi_basic_linear", "mpich", "mvapich2", "default"),
  scatter = c("ompi_binomial", "mpich", "default"),
  allgather = c("bruck", "NTSLR", "NTSLR_NB", "default"),
  allgatherv = c("mpich", "ompi_bruck", "mpich_ring", "mpich_rdb", "GB", "mvapich2", "default"),
  alltoall = c("ring", "mvapich2_scatter_dest", "basic_linear"),
  alltoallv = c("ring", "bruck", "ompi_basic_linear", "mpich", "mvapich2", "impi", "default"),
  reduce_scatter = c("mpich", "mpich_rdb", "default")
)

# SimGrid's name for the library, or NULL. Libraries that derive from MPICH name it too, so it comes
# last.
collective_selector <- function(mpi_library) {
  selectors <- c("Open MPI" = "ompi", MVAPICH = "mvapich2", "Intel" = "impi", MPICH = "mpich")
  named <- Filter(\(name) any(grepl(name, mpi_library, ignore.case = TRUE)), names(selectors))
  if (length(named)) stats::setNames(selectors[named[1]], SELECTOR_OPTION)
}

# The library's selector, and the nearest safe algorithm for each operation where it is unsafe.
collective_config <- function(mpi_library) {
  selector <- collective_selector(mpi_library)
  replaced <- Filter(\(safe) !any(selector %in% safe), SAFE_ALGORITHMS)
  c(selector, stats::setNames(vapply(replaced, `[`, "", 1), paste0("smpi/", names(replaced))))
}

# A row for each `operation` that `config` gives an unsafe algorithm, with the `option` that does.
unsafe_collectives <- function(config) {
  operation <- names(SAFE_ALGORITHMS)
  option <- paste0("smpi/", operation)
  option[!option %in% names(config)[nzchar(config)]] <- SELECTOR_OPTION
  is_safe <- mapply(`%in%`, config[option], lapply(SAFE_ALGORITHMS, c, NA, ""))
  data.frame(operation, option)[!is_safe, ]
}
