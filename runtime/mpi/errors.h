/* Errors of the calls that SimGrid lacks, and so does not handle. */
#ifndef SZ_ERRORS_H
#define SZ_ERRORS_H

#include <mpi.h>

/* Returns the error, unless errors are fatal on that communicator. */
int sz_raise(const char *call, MPI_Comm comm, int error);

#endif
