/* The data of messages, which moves in no simulated time. NULL or folded memory is skipped. */
#ifndef SZ_PAYLOAD_H
#define SZ_PAYLOAD_H

#include <mpi.h>
#include <stdbool.h>

/* Whether the memory came from SMPI_SHARED_MALLOC, so that its content means nothing. */
bool sz_is_folded(const void *data);

double sz_payload_bytes(int count, MPI_Datatype type);

/* A packed copy, which the caller frees; or NULL. */
void *sz_pack(const void *data, int count, MPI_Datatype type);
void sz_unpack(const void *packed, double bytes, void *data, MPI_Datatype type);

/* Copies between any two matching types. */
void sz_copy(const void *from, int from_count, MPI_Datatype from_type, void *to, int to_count,
             MPI_Datatype to_type);

#endif
