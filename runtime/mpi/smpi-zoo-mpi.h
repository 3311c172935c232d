/* The calls of MPI 4 that SimGrid's mpi.h lacks and `smpi-zoo simulate` serves, and one of its own:
 *
 *     smpicc -include smpi-zoo-mpi.h program.c
 *
 * They are weak, so that the program links without them. */
#ifndef SMPI_ZOO_MPI_H
#define SMPI_ZOO_MPI_H

#include <mpi.h>
#include <simgrid/version.h>

#ifdef __cplusplus
extern "C" {
#endif

#if SIMGRID_VERSION < 33500
__attribute__((weak)) int MPI_Isendrecv(const void *out, int out_count, MPI_Datatype out_type,
                                        int to, int out_tag, void *in, int in_count,
                                        MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                                        MPI_Request *handle);
__attribute__((weak)) int MPI_Isendrecv_replace(void *data, int count, MPI_Datatype type, int to,
                                                int out_tag, int from, int in_tag, MPI_Comm comm,
                                                MPI_Request *handle);
__attribute__((weak)) __typeof__(MPI_Isendrecv) PMPI_Isendrecv;
__attribute__((weak)) __typeof__(MPI_Isendrecv_replace) PMPI_Isendrecv_replace;
#endif

/* Stands for computing that takes `alone_s` on one core of the target, and moves `traffic_bytes`
 * between its memory and its caches, as hardware counters tell. */
__attribute__((weak)) void smpi_zoo_compute(double alone_s, double traffic_bytes);

#define SMPI_ZOO_PERSISTENT(name, ...)                                                             \
  __attribute__((weak)) int MPI_##name##_init(__VA_ARGS__, MPI_Info info, MPI_Request *handle);    \
  __attribute__((weak)) int PMPI_##name##_init(__VA_ARGS__, MPI_Info info, MPI_Request *handle)

SMPI_ZOO_PERSISTENT(Barrier, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Bcast, void *in, int in_count, MPI_Datatype in_type, int root, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Gather, const void *out, int out_count, MPI_Datatype out_type, void *in,
                    int in_count, MPI_Datatype in_type, int root, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Gatherv, const void *out, int out_count, MPI_Datatype out_type, void *in,
                    const int *in_counts, const int *in_places, MPI_Datatype in_type, int root,
                    MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Scatter, const void *out, int out_count, MPI_Datatype out_type, void *in,
                    int in_count, MPI_Datatype in_type, int root, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Scatterv, const void *out, const int *out_counts, const int *out_places,
                    MPI_Datatype out_type, void *in, int in_count, MPI_Datatype in_type, int root,
                    MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Allgather, const void *out, int out_count, MPI_Datatype out_type, void *in,
                    int in_count, MPI_Datatype in_type, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Allgatherv, const void *out, int out_count, MPI_Datatype out_type, void *in,
                    const int *in_counts, const int *in_places, MPI_Datatype in_type,
                    MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Alltoall, const void *out, int out_count, MPI_Datatype out_type, void *in,
                    int in_count, MPI_Datatype in_type, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Alltoallv, const void *out, const int *out_counts, const int *out_places,
                    MPI_Datatype out_type, void *in, const int *in_counts, const int *in_places,
                    MPI_Datatype in_type, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Alltoallw, const void *out, const int *out_counts, const int *out_places,
                    const MPI_Datatype *out_types, void *in, const int *in_counts,
                    const int *in_places, const MPI_Datatype *in_types, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Reduce, const void *out, void *in, int in_count, MPI_Datatype in_type,
                    MPI_Op op, int root, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Allreduce, const void *out, void *in, int in_count, MPI_Datatype in_type,
                    MPI_Op op, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Reduce_scatter, const void *out, void *in, const int *in_counts,
                    MPI_Datatype in_type, MPI_Op op, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Reduce_scatter_block, const void *out, void *in, int in_count,
                    MPI_Datatype in_type, MPI_Op op, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Scan, const void *out, void *in, int in_count, MPI_Datatype in_type, MPI_Op op,
                    MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Exscan, const void *out, void *in, int in_count, MPI_Datatype in_type,
                    MPI_Op op, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Neighbor_allgather, const void *out, int out_count, MPI_Datatype out_type,
                    void *in, int in_count, MPI_Datatype in_type, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Neighbor_allgatherv, const void *out, int out_count, MPI_Datatype out_type,
                    void *in, const int *in_counts, const int *in_places, MPI_Datatype in_type,
                    MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Neighbor_alltoall, const void *out, int out_count, MPI_Datatype out_type,
                    void *in, int in_count, MPI_Datatype in_type, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Neighbor_alltoallv, const void *out, const int *out_counts,
                    const int *out_places, MPI_Datatype out_type, void *in, const int *in_counts,
                    const int *in_places, MPI_Datatype in_type, MPI_Comm comm);
SMPI_ZOO_PERSISTENT(Neighbor_alltoallw, const void *out, const int *out_counts,
                    const MPI_Aint *out_places, const MPI_Datatype *out_types, void *in,
                    const int *in_counts, const MPI_Aint *in_places, const MPI_Datatype *in_types,
                    MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
