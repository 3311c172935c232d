/* The list of MPI's collectives, from which their C and Fortran entry points are made.
 *
 *   X(Name, name, FIRST, SECOND, LAST, members of struct sz_call)
 *
 * FIRST, SECOND and LAST are the groups of parameters before the communicator. A group has its C
 * parameters in GROUP_C, their names in GROUP_NAMES, and what they set in GROUP_SETS. */
#ifndef SZ_COLLECTIVE_CALLS_H
#define SZ_COLLECTIVE_CALLS_H

// clang-format off
#define SZ_COLLECTIVES(X) \
  X(Barrier, barrier, NONE, NONE, NONE, SZ_BARRIER) \
  X(Bcast, bcast, BUFFER, NONE, ROOT, SZ_BCAST) \
  X(Gather, gather, OUT, IN, ROOT, SZ_GATHER) \
  X(Gatherv, gatherv, OUT, IN_V, ROOT, SZ_GATHER, .is_uneven = true) \
  X(Scatter, scatter, OUT, IN, ROOT, SZ_SCATTER) \
  X(Scatterv, scatterv, OUT_V, IN, ROOT, SZ_SCATTER, .is_uneven = true) \
  X(Allgather, allgather, OUT, IN, NONE, SZ_ALLGATHER) \
  X(Allgatherv, allgatherv, OUT, IN_V, NONE, SZ_ALLGATHER) \
  X(Alltoall, alltoall, OUT, IN, NONE, SZ_ALLTOALL) \
  X(Alltoallv, alltoallv, OUT_V, IN_V, NONE, SZ_ALLTOALL, .is_uneven = true) \
  X(Alltoallw, alltoallw, OUT_W, IN_W, NONE, SZ_ALLTOALL, .is_uneven = true) \
  X(Reduce, reduce, VECTOR, IN_OP, ROOT, SZ_REDUCE) \
  X(Allreduce, allreduce, VECTOR, IN_OP, NONE, SZ_ALLREDUCE) \
  X(Reduce_scatter, reduce_scatter, VECTOR, IN_V_OP, NONE, SZ_REDUCE_SCATTER) \
  X(Reduce_scatter_block, reduce_scatter_block, VECTOR, IN_OP, NONE, SZ_REDUCE_SCATTER) \
  X(Scan, scan, VECTOR, IN_OP, NONE, SZ_SCAN) \
  X(Exscan, exscan, VECTOR, IN_OP, NONE, SZ_SCAN, .is_exclusive = true)

#define SZ_NEIGHBOURHOOD_COLLECTIVES(X) \
  X(Neighbor_allgather, neighbor_allgather, OUT, IN, NONE, SZ_ALLGATHER, .among_neighbours = true) \
  X(Neighbor_allgatherv, neighbor_allgatherv, OUT, IN_V, NONE, SZ_ALLGATHER, .among_neighbours = true) \
  X(Neighbor_alltoall, neighbor_alltoall, OUT, IN, NONE, SZ_ALLTOALL, .among_neighbours = true) \
  X(Neighbor_alltoallv, neighbor_alltoallv, OUT_V, IN_V, NONE, SZ_ALLTOALL, .among_neighbours = true) \
  X(Neighbor_alltoallw, neighbor_alltoallw, OUT_A, IN_A, NONE, SZ_ALLTOALL, .among_neighbours = true)

#define NONE_C
#define NONE_NAMES
#define NONE_SETS

#define ROOT_C int root,
#define ROOT_NAMES root,
#define ROOT_SETS .root = root,

#define BUFFER_C void *in, int in_count, MPI_Datatype in_type,
#define BUFFER_NAMES IN_NAMES
#define BUFFER_SETS .out = {in, in_count, .type = in_type}, IN_SETS

#define VECTOR_C const void *out,
#define VECTOR_NAMES out,
#define VECTOR_SETS .out = {.base = out},

#define OUT_C const void *out, int out_count, MPI_Datatype out_type,
#define OUT_NAMES out, out_count, out_type,
#define OUT_SETS .out = {out, out_count, .type = out_type},

#define OUT_V_C const void *out, const int *out_counts, const int *out_places, MPI_Datatype out_type,
#define OUT_V_NAMES out, out_counts, out_places, out_type,
#define OUT_V_SETS .out = {out, 0, out_type, true, out_counts, .displacements = out_places},

#define OUT_W_C const void *out, const int *out_counts, const int *out_places, const MPI_Datatype *out_types,
#define OUT_W_NAMES out, out_counts, out_places, out_types,
#define OUT_W_SETS .out = {out, 0, NULL, true, out_counts, out_places, NULL, out_types},

#define OUT_A_C const void *out, const int *out_counts, const MPI_Aint *out_places, const MPI_Datatype *out_types,
#define OUT_A_NAMES OUT_W_NAMES
#define OUT_A_SETS .out = {out, 0, NULL, true, out_counts, NULL, out_places, out_types},

#define IN_C void *in, int in_count, MPI_Datatype in_type,
#define IN_NAMES in, in_count, in_type,
#define IN_SETS .in = {in, in_count, .type = in_type},

#define IN_V_C void *in, const int *in_counts, const int *in_places, MPI_Datatype in_type,
#define IN_V_NAMES in, in_counts, in_places, in_type,
#define IN_V_SETS .in = {in, 0, in_type, true, in_counts, .displacements = in_places},

#define IN_W_C void *in, const int *in_counts, const int *in_places, const MPI_Datatype *in_types,
#define IN_W_NAMES in, in_counts, in_places, in_types,
#define IN_W_SETS .in = {in, 0, NULL, true, in_counts, in_places, NULL, in_types},

#define IN_A_C void *in, const int *in_counts, const MPI_Aint *in_places, const MPI_Datatype *in_types,
#define IN_A_NAMES IN_W_NAMES
#define IN_A_SETS .in = {in, 0, NULL, true, in_counts, NULL, in_places, in_types},

#define IN_OP_C IN_C MPI_Op op,
#define IN_OP_NAMES IN_NAMES op,
#define IN_OP_SETS IN_SETS .op = op,

#define IN_V_OP_C void *in, const int *in_counts, MPI_Datatype in_type, MPI_Op op,
#define IN_V_OP_NAMES in, in_counts, in_type, op,
#define IN_V_OP_SETS .in = {in, 0, in_type, true, .counts = in_counts}, .op = op,
// clang-format on

#endif
