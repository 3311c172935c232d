/* What a collective is made of. Its messages never match the program's own, and arrive in the order
 * of sending. All ranks share the runtime's globals, and one runs at a time, until it waits. */
#ifndef SZ_MESSAGES_H
#define SZ_MESSAGES_H

#include <mpi.h>
#include <stdbool.h>

struct sz_request;

struct sz_communicator {
  int size;
  const int *nodes; /* for each rank, a number that ranks of one node share */
  void *layout;     /* NULL at first; one block of the collectives' own, freed with the rest */
};

/* One for all the members. */
struct sz_communicator *sz_communicator(MPI_Comm comm);
int sz_rank_in(MPI_Comm comm);

/* A NULL buffer stands for data that nobody reads: the message takes its time, and moves nothing. */
struct sz_request *sz_start_send(const void *data, int count, MPI_Datatype type, int to,
                                 MPI_Comm comm);
struct sz_request *sz_start_receive(void *data, int count, MPI_Datatype type, int from,
                                    MPI_Comm comm);

/* Waits for the requests, and frees them. */
void sz_finish(struct sz_request *const *requests, int count);

/* Until it is set back to 1, the calling rank's messages cost this many times their processor time,
 * their latency and their bytes. Their true size still decides the protocol. */
void sz_scale_costs(double factor);

/* Keeps the calling rank's processor busy inside MPI. */
void sz_spend(double duration_s);

/* Whether the memory came from SMPI_SHARED_MALLOC, so that its content means nothing. */
bool sz_is_folded(const void *data);

/* Copies between any two matching types, in no simulated time. NULL or folded memory is skipped. */
void sz_copy(const void *from, int from_count, MPI_Datatype from_type, void *to, int to_count,
             MPI_Datatype to_type);

#endif
