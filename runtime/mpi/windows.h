#ifndef SZ_MPI_WINDOWS_H
#define SZ_MPI_WINDOWS_H

#include "windows/window.h"

/* NULL for MPI_WIN_NULL, and for a window that SimGrid serves. */
struct sz_window *sz_window(MPI_Win handle);

#endif
