# The shared libraries of a user's program. Under MPI each rank has its own copy of their globals.

# These serve the whole process, as do the libraries that only SimGrid needs. The linear algebra
# libraries keep nothing between calls, and each copy would start threads of its own.
PROCESS_LIBRARIES <- paste0(
  "^(ld-|lib(c|m|mvec|dl|rt|util|pthread|resolv|stdc[+][+]|c[+][+](abi)?|gcc_s|quadmath|atomic|",
  "[gi]?omp5?|[a-z]+san|simgrid|openblas[^.]*|c?blas|blis|lapacke?|mkl_[^.]*)[.-])"
)

# The paths of the libraries that an ELF file names itself, under those names.
needed_libraries <- function(path, found) {
  lines <- run_child(c("objdump", "-p", path))$stdout
  names <- sub("^\\s*NEEDED\\s+", "", grep("^\\s*NEEDED\\s", lines, value = TRUE, useBytes = TRUE))
  stats::setNames(ifelse(grepl("/", names, fixed = TRUE), names, found[names]), names)
}

private_libraries <- function(program) {
  lines <- grep(" => /", run_child(c("ldd", program))$stdout, value = TRUE, useBytes = TRUE)
  found <- sub(".* => (.*) [(]0x.*", "\\1", lines)
  names(found) <- trimws(sub(" => .*", "", lines))
  private <- character()
  pending <- program
  while (length(pending)) {
    needed <- do.call(c, lapply(unname(pending), needed_libraries, found))
    is_new <- !is.na(needed) & !duplicated(needed) & !names(needed) %in% names(private)
    pending <- needed[is_new & !grepl(PROCESS_LIBRARIES, names(needed))]
    private <- c(private, pending)
  }
  private
}

# Lists them in the file `path`, for runtime/kernel/libraries.c. Returns whether there are any.
list_libraries <- function(program, path) {
  libraries <- private_libraries(program)
  if (length(libraries)) write_text(c(rbind(names(libraries), normalizePath(libraries))), path)
  length(libraries) > 0
}

is_built_by_smpicc <- function(program) {
  any(startsWith(names(needed_libraries(program, character())), "libsimgrid"))
}
