/* SimGrid's MPI_File_X would take the handle for a file of its own when it reports an error. So the
 * runtime defines both MPI_File_X and PMPI_File_X, and calls the error handlers itself. */
#ifndef SZ_MPI_FILES_H
#define SZ_MPI_FILES_H

#include "files/file.h"
#include "mpi/calls.h"

/* NULL for MPI_FILE_NULL. */
struct sz_file *sz_file(MPI_File handle);

/* Gives an error to the file's handler, and returns it. */
int sz_file_report(const char *call, MPI_File handle, int error);

#define SZ_BOTH_NAMES(call) __typeof__(call) P##call __attribute__((alias(#call)));

/* The parameters have a `handle`, and `action` uses its `file`. */
#define SZ_FILE_CALL(call, parameters, action)                                                     \
  int call parameters {                                                                            \
    struct sz_file *file = sz_file(handle);                                                        \
    sz_enter(#call);                                                                               \
    int error = file ? (action) : MPI_ERR_FILE;                                                    \
    sz_leave();                                                                                    \
    return sz_file_report(#call, handle, error);                                                   \
  }                                                                                                \
  SZ_BOTH_NAMES(call)

#endif
