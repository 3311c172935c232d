#include "core/windows.h"

#include <string.h>

MPI_Win sz_window_new(MPI_Comm comm, MPI_Aint bytes) {
  MPI_Win window = MPI_WIN_NULL;
  void *memory = NULL;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  int is_made = MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, comm, &memory, &window) == MPI_SUCCESS;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
  if (is_made)
    memset(memory, 0, (size_t)bytes);
  int all_have_it = 0;
  MPI_Allreduce(&is_made, &all_have_it, 1, MPI_INT, MPI_MIN, comm);
  return all_have_it ? window : MPI_WIN_NULL; /* freeing it would need them all */
}
