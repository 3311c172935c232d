/* The Fortran calls on windows that SimGrid lacks, or gets wrong. They go through MPI_, where the
 * error handlers are called. */
#include <mpi.h>

void mpi_win_post_(const int *group, const int *promises, const int *win, int *error) {
  *error = MPI_Win_post(PMPI_Group_f2c(*group), *promises, PMPI_Win_f2c(*win));
}

void mpi_win_start_(const int *group, const int *promises, const int *win, int *error) {
  *error = MPI_Win_start(PMPI_Group_f2c(*group), *promises, PMPI_Win_f2c(*win));
}

void mpi_win_test_(const int *win, int *is_done, int *error) {
  *error = MPI_Win_test(PMPI_Win_f2c(*win), is_done);
}

void mpi_win_sync_(const int *win, int *error) { *error = MPI_Win_sync(PMPI_Win_f2c(*win)); }

void mpi_win_free_(int *win, int *error) {
  MPI_Win handle = PMPI_Win_f2c(*win);
  *error = MPI_Win_free(&handle);
  *win = PMPI_Win_c2f(handle);
}

void mpi_win_allocate_shared_(const MPI_Aint *bytes, const int *unit, const int *info,
                              const int *comm, void *base, int *win, int *error) {
  MPI_Win handle = MPI_WIN_NULL;
  *error = MPI_Win_allocate_shared(*bytes, *unit, PMPI_Info_f2c(*info), PMPI_Comm_f2c(*comm), base,
                                   &handle);
  *win = PMPI_Win_c2f(handle);
}

void mpi_win_shared_query_(const int *win, const int *member, MPI_Aint *bytes, int *unit,
                           void *base, int *error) {
  *error = MPI_Win_shared_query(PMPI_Win_f2c(*win), *member, bytes, unit, base);
}

void mpi_win_set_errhandler_(const int *win, const int *handler, int *error) {
  *error = MPI_Win_set_errhandler(PMPI_Win_f2c(*win), PMPI_Errhandler_f2c(*handler));
}

/* Fortran gets the value itself, where C gets its address. */
void mpi_win_get_attr_(const int *win, const int *key, MPI_Aint *value, int *is_found, int *error) {
  void *found = NULL;
  *error = MPI_Win_get_attr(PMPI_Win_f2c(*win), *key, &found, is_found);
  if (*error != MPI_SUCCESS || !*is_found)
    return;
  if (*key == MPI_WIN_BASE)
    *value = (MPI_Aint)found;
  else if (*key < MPI_WIN_SIZE)
    *value = *(int *)found;
  else
    *value = *(MPI_Aint *)found;
}
