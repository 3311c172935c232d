/* What the runtime needs of SimGrid, and its C interface lacks. */
#ifndef SZ_KERNEL_H
#define SZ_KERNEL_H

#include "kernel/events.h"

#include <mpi.h>
#include <simgrid/forward.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A link's bandwidth has changed, as its profile says. */
void sz_kernel_on_rate_change(void (*callback)(void));

/* The factors of the messages that SMPI sends by itself. It asks as each one starts. */
void sz_kernel_set_factors(double (*bandwidth)(double bytes, const_sg_host_t from,
                                               const_sg_host_t to),
                           double (*latency)(double bytes));

/* Returns the number of `links`, which last until the next call. */
int sz_kernel_route(const_sg_host_t from, const_sg_host_t to, sg_link_t **links, double *latency_s);

/* Equal for all the members of a communicator, and differs from that of any other. But it is
 * MPI_UNDEFINED for MPI_COMM_SELF, and for what MPI_Comm_split_type makes. */
int sz_kernel_communicator_id(MPI_Comm comm);

/* The next communicator that SimGrid makes gets this id, without the broadcast that agrees on one.
 */
void sz_kernel_name_next_communicator(int id);

/* SimGrid's Fortran interface forgets the number of a request that has ended. */
void sz_kernel_number_for_fortran(MPI_Request request);

/* A program may free a type while a request still needs it. */
void sz_kernel_hold_type(MPI_Datatype type);
void sz_kernel_release_type(MPI_Datatype type);

/* The same for a reduction's operator. */
void sz_kernel_hold_op(MPI_Op op);
void sz_kernel_release_op(MPI_Op op);

/* MPI_Reduce_local, without its checks, which refuse what is held but freed. */
void sz_kernel_reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);

/* Whether all of the memory's block came from SMPI_SHARED_MALLOC. */
bool sz_kernel_is_folded(const void *data);

/* Whether this option of SimGrid has been given a value. */
bool sz_kernel_is_set(const char *option);

/* What smpi/host-speed says of this machine. */
double sz_kernel_simulator_flops_per_s(void);

/* Whether a plugin or SimGrid's tracing may look at the hosts' load. */
bool sz_kernel_watches_hosts(void);

void sz_kernel_on_end(void (*deadlock)(void), void (*end)(void));

#ifdef __cplusplus
}
#endif

#endif
