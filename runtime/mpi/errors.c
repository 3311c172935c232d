#include "mpi/errors.h"

#include "common/fail.h"

int sz_raise(const char *call, MPI_Comm comm, int error) {
  if (error == MPI_SUCCESS)
    return error;
  if (error == MPI_ERR_UNSUPPORTED_OPERATION)
    sz_fail("%s needs the calibrated messages, which SimGrid's network options switch off", call);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  comm = comm == MPI_COMM_NULL ? MPI_COMM_WORLD : comm;
  PMPI_Comm_get_errhandler(comm, &handler);
  if (handler == MPI_ERRORS_ARE_FATAL) {
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    PMPI_Error_string(error, text, &length);
    sz_fail("%s: %.*s", call, length, text);
  }
  if (handler != MPI_ERRORS_RETURN && handler != MPI_ERRHANDLER_NULL)
    PMPI_Comm_call_errhandler(comm, error);
  return error;
}
