/* Memory for one-sided calls. */
#ifndef SZ_WINDOWS_H
#define SZ_WINDOWS_H

#include <mpi.h>

/* Collective. A window of zeros, or MPI_WIN_NULL for all where the library cannot make one on this
 * transport. */
MPI_Win sz_window_new(MPI_Comm comm, MPI_Aint bytes);

#endif
