# SMPI's copy of the library's rules for choosing a collective's algorithm. Libraries that derive
# from MPICH name it too, so it comes last.
collective_selector <- function(library) {
  selectors <- c("Open MPI" = "ompi", MVAPICH = "mvapich2", "Intel" = "impi", MPICH = "mpich")
  known <- selectors[vapply(names(selectors), grepl, TRUE, library, ignore.case = TRUE)]
  if (length(known)) c("smpi/coll-selector" = known[[1]])
}

# SimGrid's Open MPI selector cuts a broadcast into small segments, which makes it several times
# too fast where small messages travel in bursts, and divides by zero on an empty one.
collective_config <- function(library) {
  selector <- collective_selector(library)
  c(selector, if (isTRUE(selector == "ompi")) c("smpi/bcast" = "binomial_tree"))
}
