/* The MPI_Request of each of our requests. It is an idle request of SimGrid's, so that SimGrid's
 * Fortran interface can number it. */
#ifndef SZ_HANDLES_H
#define SZ_HANDLES_H

#include "protocols/requests.h"

void sz_handles_open(void);

/* The rank needs no more. */
void sz_handles_release(const struct sz_rank *rank);

MPI_Request sz_handle_new(struct sz_request *request);

/* NULL for MPI_REQUEST_NULL, and for a request that SimGrid serves. */
struct sz_request *sz_handle_request(MPI_Request handle);

/* Frees the request too, and sets the handle to MPI_REQUEST_NULL. */
void sz_handle_free(MPI_Request *handle);

#endif
