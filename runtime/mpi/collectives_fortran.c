/* The Fortran bindings of the collectives and of the graph topologies. SimGrid lacks many, and in
 * some it does not know MPI_IN_PLACE or MPI_BOTTOM. */
#include "collectives/neighbours.h"
#include "common/fail.h"
#include "mpi/collective_calls.h"
#include "mpi/smpi-zoo-mpi.h"

#include <stdlib.h>

extern int mpi_in_place_, mpi_bottom_;

static void *address(void *base) {
  return base == &mpi_in_place_ ? MPI_IN_PLACE : base == &mpi_bottom_ ? MPI_BOTTOM : base;
}

/* One call's lists of types, which live until it returns. */
struct lists {
  MPI_Comm comm;
  MPI_Datatype *out, *in;
};

static MPI_Datatype *list_types(const int *types, int count) {
  MPI_Datatype *list = sz_allocate((size_t)count, sizeof(MPI_Datatype));
  for (int i = 0; i < count; i++)
    list[i] = PMPI_Type_f2c(types[i]);
  return list;
}

static int ranks_of(MPI_Comm comm) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  return size;
}

static struct sz_neighbours neighbours_of(MPI_Comm comm) {
  struct sz_neighbours neighbours = {0};
  sz_neighbours_of(comm, &neighbours);
  return neighbours;
}

/* For each group of collective_calls.h: its Fortran parameters, and the same as C takes them. */
// clang-format off
#define NONE_F
#define NONE_TO_C
#define ROOT_F const int *root,
#define ROOT_TO_C *root,
#define BUFFER_F IN_F
#define BUFFER_TO_C IN_TO_C
#define VECTOR_F void *out,
#define VECTOR_TO_C address(out),
#define OUT_F void *out, const int *out_count, const int *out_type,
#define OUT_TO_C address(out), *out_count, PMPI_Type_f2c(*out_type),
#define OUT_V_F void *out, const int *out_counts, const int *out_places, const int *out_type,
#define OUT_V_TO_C address(out), out_counts, out_places, PMPI_Type_f2c(*out_type),
#define OUT_W_F void *out, const int *out_counts, const int *out_places, const int *out_types,
#define OUT_W_TO_C address(out), out_counts, out_places, \
  lists.out = list_types(out_types, out == &mpi_in_place_ ? 0 : ranks_of(lists.comm)),
#define OUT_A_F void *out, const int *out_counts, const MPI_Aint *out_places, const int *out_types,
#define OUT_A_TO_C address(out), out_counts, out_places, \
  lists.out = list_types(out_types, neighbours_of(lists.comm).destination_count),
#define IN_F void *in, const int *in_count, const int *in_type,
#define IN_TO_C address(in), *in_count, PMPI_Type_f2c(*in_type),
#define IN_V_F void *in, const int *in_counts, const int *in_places, const int *in_type,
#define IN_V_TO_C address(in), in_counts, in_places, PMPI_Type_f2c(*in_type),
#define IN_W_F void *in, const int *in_counts, const int *in_places, const int *in_types,
#define IN_W_TO_C address(in), in_counts, in_places, \
  lists.in = list_types(in_types, ranks_of(lists.comm)),
#define IN_A_F void *in, const int *in_counts, const MPI_Aint *in_places, const int *in_types,
#define IN_A_TO_C address(in), in_counts, in_places, \
  lists.in = list_types(in_types, neighbours_of(lists.comm).source_count),
#define IN_OP_F IN_F const int *op,
#define IN_OP_TO_C IN_TO_C PMPI_Op_f2c(*op),
#define IN_V_OP_F void *in, const int *in_counts, const int *in_type, const int *op,
#define IN_V_OP_TO_C address(in), in_counts, PMPI_Type_f2c(*in_type), PMPI_Op_f2c(*op),
// clang-format on

static void end_call(int error, const struct lists *lists, MPI_Request handle, int *request) {
  free(lists->out);
  free(lists->in);
  if (request && error == MPI_SUCCESS)
    *request = PMPI_Request_c2f(handle);
}

#define BINDINGS(Name, name, FIRST, SECOND, LAST, ...)                                             \
  void mpi_##name##_(FIRST##_F SECOND##_F LAST##_F const int *comm, int *error) {                  \
    struct lists lists = {.comm = PMPI_Comm_f2c(*comm)};                                           \
    *error = MPI_##Name(FIRST##_TO_C SECOND##_TO_C LAST##_TO_C lists.comm);                        \
    end_call(*error, &lists, NULL, NULL);                                                          \
  }                                                                                                \
  void mpi_i##name##_(FIRST##_F SECOND##_F LAST##_F const int *comm, int *request, int *error) {   \
    struct lists lists = {.comm = PMPI_Comm_f2c(*comm)};                                           \
    MPI_Request handle = MPI_REQUEST_NULL;                                                         \
    *error = MPI_I##name(FIRST##_TO_C SECOND##_TO_C LAST##_TO_C lists.comm, &handle);              \
    end_call(*error, &lists, handle, request);                                                     \
  }                                                                                                \
  void mpi_##name##_init_(FIRST##_F SECOND##_F LAST##_F const int *comm, const int *info,          \
                          int *request, int *error) {                                              \
    struct lists lists = {.comm = PMPI_Comm_f2c(*comm)};                                           \
    MPI_Request handle = MPI_REQUEST_NULL;                                                         \
    *error = MPI_##Name##_init(FIRST##_TO_C SECOND##_TO_C LAST##_TO_C lists.comm,                  \
                               PMPI_Info_f2c(*info), &handle);                                     \
    end_call(*error, &lists, handle, request);                                                     \
  }

SZ_COLLECTIVES(BINDINGS)
SZ_NEIGHBOURHOOD_COLLECTIVES(BINDINGS)

/* SimGrid's mpif.h counts the kinds of topology from 0, and its mpi.h from 1. */
void mpi_topo_test_(const int *comm, int *kind, int *error) {
  *error = MPI_Topo_test(PMPI_Comm_f2c(*comm), kind);
  *kind -= *kind == MPI_UNDEFINED ? 0 : MPI_GRAPH;
}

void mpi_graph_create_(const int *comm, const int *nodes, const int *index, const int *edges,
                       const int *reorders, int *made, int *error) {
  MPI_Comm graph = MPI_COMM_NULL;
  *error = MPI_Graph_create(PMPI_Comm_f2c(*comm), *nodes, index, edges, *reorders, &graph);
  *made = PMPI_Comm_c2f(graph);
}

void mpi_dist_graph_create_adjacent_(const int *comm, const int *source_count, const int *sources,
                                     const int *source_weights, const int *destination_count,
                                     const int *destinations, const int *destination_weights,
                                     const int *info, const int *reorders, int *made, int *error) {
  MPI_Comm graph = MPI_COMM_NULL;
  *error = MPI_Dist_graph_create_adjacent(
      PMPI_Comm_f2c(*comm), *source_count, sources, source_weights, *destination_count,
      destinations, destination_weights, PMPI_Info_f2c(*info), *reorders, &graph);
  *made = PMPI_Comm_c2f(graph);
}

void mpi_dist_graph_create_(const int *comm, const int *source_count, const int *sources,
                            const int *degrees, const int *destinations, const int *weights,
                            const int *info, const int *reorders, int *made, int *error) {
  MPI_Comm graph = MPI_COMM_NULL;
  *error = MPI_Dist_graph_create(PMPI_Comm_f2c(*comm), *source_count, sources, degrees,
                                 destinations, weights, PMPI_Info_f2c(*info), *reorders, &graph);
  *made = PMPI_Comm_c2f(graph);
}

void mpi_dist_graph_neighbors_count_(const int *comm, int *sources, int *destinations,
                                     int *is_weighted, int *error) {
  *error = MPI_Dist_graph_neighbors_count(PMPI_Comm_f2c(*comm), sources, destinations, is_weighted);
}

void mpi_dist_graph_neighbors_(const int *comm, const int *most_sources, int *sources,
                               int *source_weights, const int *most_destinations, int *destinations,
                               int *destination_weights, int *error) {
  *error = MPI_Dist_graph_neighbors(PMPI_Comm_f2c(*comm), *most_sources, sources, source_weights,
                                    *most_destinations, destinations, destination_weights);
}
