/* A rank's view of a real file. Positions count elementary types. */
#ifndef SZ_VIEW_H
#define SZ_VIEW_H

#include <mpi.h>
#include <stdbool.h>

struct sz_view {
  MPI_Offset displacement;
  MPI_Datatype elementary, tile;
};

MPI_Offset sz_view_byte(const struct sz_view *view, MPI_Offset position);

/* The first position past the end of the file. */
MPI_Offset sz_view_end(const struct sz_view *view, int descriptor);

/* Both return the bytes that they moved, or -1 with errno set. With `packed` NULL they move nothing
 * but the file's end. */
MPI_Aint sz_view_read(const struct sz_view *view, int descriptor, MPI_Offset position, void *packed,
                      MPI_Aint bytes);
MPI_Aint sz_view_write(const struct sz_view *view, int descriptor, MPI_Offset position,
                       const void *packed, MPI_Aint bytes);

MPI_Offset sz_file_bytes(int descriptor);

#endif
