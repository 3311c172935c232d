# The list of MPI's calls, against what the installed libraries export.

# Calls that involve no other process and no file, without their prefix and their suffix _c or _x.
LOCAL_CALLS <- c(
  "(Type|Group|Info|Op|Errhandler|Keyval|Attr|Status|Aint|Error|Add_error|Delete_error)_.*",
  ".*_(c2f|f2c|errhandler|keyval|attr|get_info|get_group|[gs]et_name)",
  "Get_(address|count|elements|library_version|processor_name|version)", "Address",
  "Comm_(compare|get_parent|group|rank|size|remote_group|remote_size|test_inter|set_info)",
  "Comm_failure_(ack|get_acked)", "Session_get_.*", "Query_.*", "Grequest_.*",
  "Cart(dim_get|_coords|_get|_map|_rank|_shift)", "Graph(dims_get|_get|_map)", "Dims_create",
  "(Dist_graph|Graph)_neighbors(_count)?", "Topo_test", "(Pack|Unpack)(_external)?(_size)?",
  "File_get_(amode|atomicity|byte_offset|position|type_extent|view)", "Register_datarep",
  "Win_(attach|detach|shared_query)", "(Alloc|Free)_mem", "Buffer_attach", "Close_port",
  "Initialized", "Finalized", "Is_thread_main", "Pcontrol", "Reduce_local", "Test_cancelled",
  "Wtick", "Wtime"
)

exported_calls <- function(library) {
  symbols <- succeed(run_program(c("nm", "--dynamic", "--defined-only", library)))$stdout
  unique(matches_in(symbols, "(?m) \\KMPIX?_[A-Z][a-z]\\w*$"))
}

mpi_library <- function(mpi) {
  linked <- succeed(run_program(c("ldd", spied_program("spy_cost.c", mpi))))$stdout
  matches_in(linked, "/\\S*libmpi(ch)?[.]so\\S*")
}

unlisted_calls <- function(exported, listed) {
  stem <- sub("^MPIX?_(.*?)(_[cx])?$", "\\1", exported, perl = TRUE)
  setdiff(exported[!grepl(sprintf("^(%s)$", paste(LOCAL_CALLS, collapse = "|")), stem)], listed)
}

# The spy's library has an entry for each call of the list.
listed <- exported_calls(file.path(BUILD, "lib", "libsmpi-zoo-spy.so"))

for (mpi in MPI_LIBRARIES) {
  test_that(paste("the list has every communicating call of", mpi), {
    exported <- exported_calls(mpi_library(mpi))
    expect_identical(unlisted_calls(exported, listed), character())
    expect_setequal(unlisted_calls(exported, character()), intersect(exported, listed))
    expect_gt(length(intersect(exported, listed)), 200)
  })
}
