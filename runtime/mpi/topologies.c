/* MPI's graph topologies, which SimGrid lacks. Ranks are never reordered. */
#include "collectives/neighbours.h"
#include "common/fail.h"
#include "mpi/calls.h"
#include "mpi/errors.h"

#include <stdlib.h>
#include <string.h>

/* Unlike a duplicate, it has no topology and no attribute of the old one. */
static int make(const char *name, MPI_Comm comm, bool is_member, struct sz_neighbours neighbours,
                MPI_Comm *made) {
  sz_enter(name);
  int error = PMPI_Comm_split(comm, is_member ? 0 : MPI_UNDEFINED, 0, made);
  if (error == MPI_SUCCESS && is_member)
    sz_neighbours_attach(*made, neighbours);
  sz_leave();
  return error ? sz_raise(name, comm, error) : MPI_SUCCESS;
}

static bool are_ranks(const int *ranks, int count, int size) {
  for (int i = 0; i < count; i++)
    if (ranks[i] != MPI_PROC_NULL && (ranks[i] < 0 || ranks[i] >= size))
      return false;
  return count >= 0;
}

static void copy_some(int *to, int room, const int *from, int count) {
  if (room > 0 && count > 0)
    memcpy(to, from, (size_t)(room < count ? room : count) * sizeof *to);
}

static int first_edge(const int *index, int node) { return node > 0 ? index[node - 1] : 0; }

int PMPI_Graph_create(MPI_Comm comm, int nodes, const int *index, const int *edges, int reorders,
                      MPI_Comm *made) {
  (void)reorders;
  int rank = 0, size = 0;
  PMPI_Comm_rank(comm, &rank);
  PMPI_Comm_size(comm, &size);
  if (nodes < 0 || nodes > size || !are_ranks(edges, first_edge(index, nodes), nodes))
    return sz_raise("MPI_Graph_create", comm, MPI_ERR_ARG);
  struct sz_neighbours graph = {MPI_GRAPH, .node_count = nodes, .index = index, .edges = edges};
  if (rank < nodes) {
    graph.sources = graph.destinations = edges + first_edge(index, rank);
    graph.source_count = graph.destination_count = index[rank] - first_edge(index, rank);
  }
  return make("MPI_Graph_create", comm, rank < nodes, graph, made);
}

int PMPI_Graph_map(MPI_Comm comm, int nodes, const int *index, const int *edges, int *rank) {
  (void)index, (void)edges;
  int error = PMPI_Comm_rank(comm, rank);
  if (*rank >= nodes)
    *rank = MPI_UNDEFINED;
  return error;
}

static int *with_weights(int count, const int *ranks, const int *weights) {
  int *both = sz_allocate(2 * (size_t)count, sizeof *both);
  copy_some(both, count, ranks, count);
  if (weights != MPI_UNWEIGHTED)
    copy_some(both + count, count, weights, count);
  return both;
}

int PMPI_Dist_graph_create_adjacent(MPI_Comm comm, int source_count, const int *sources,
                                    const int *source_weights, int destination_count,
                                    const int *destinations, const int *destination_weights,
                                    MPI_Info info, int reorders, MPI_Comm *made) {
  (void)info, (void)reorders;
  int size = 0;
  PMPI_Comm_size(comm, &size);
  if (!are_ranks(sources, source_count, size) || !are_ranks(destinations, destination_count, size))
    return sz_raise("MPI_Dist_graph_create_adjacent", comm, MPI_ERR_ARG);
  int *in = with_weights(source_count, sources, source_weights);
  int *out = with_weights(destination_count, destinations, destination_weights);
  bool is_weighted = source_weights != MPI_UNWEIGHTED || destination_weights != MPI_UNWEIGHTED;
  struct sz_neighbours graph = {
      MPI_DIST_GRAPH, source_count, destination_count, in, out, .is_weighted = is_weighted};
  int error = make("MPI_Dist_graph_create_adjacent", comm, true, graph, made);
  free(in);
  free(out);
  return error;
}

struct edge {
  int source, destination, weight;
};

/* Every rank's edges, in the order of the ranks. */
static struct edge *gather_edges(MPI_Comm comm, const struct edge *own, int *count) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  int own_bytes = *count * (int)sizeof *own;
  int *bytes = sz_allocate(2 * (size_t)size + 1, sizeof *bytes), *places = bytes + size;
  PMPI_Allgather(&own_bytes, 1, MPI_INT, bytes, 1, MPI_INT, comm);
  for (int rank = 0; rank < size; rank++)
    places[rank + 1] = places[rank] + bytes[rank];
  *count = places[size] / (int)sizeof *own;
  struct edge *all = sz_allocate((size_t)*count, sizeof *all);
  PMPI_Allgatherv(own, own_bytes, MPI_BYTE, all, bytes, places, MPI_BYTE, comm);
  free(bytes);
  return all;
}

/* The other ends of the rank's incoming or outgoing edges, and then their weights. */
static int *ends_at(int rank, bool is_incoming, const struct edge *edges, int count, int *degree) {
  *degree = 0;
  for (int i = 0; i < count; i++)
    *degree += (is_incoming ? edges[i].destination : edges[i].source) == rank;
  int *ends = sz_allocate(2 * (size_t)*degree, sizeof *ends), *next = ends;
  for (int i = 0; i < count; i++) {
    if ((is_incoming ? edges[i].destination : edges[i].source) != rank)
      continue;
    next[*degree] = edges[i].weight;
    *next++ = is_incoming ? edges[i].source : edges[i].destination;
  }
  return ends;
}

int PMPI_Dist_graph_create(MPI_Comm comm, int source_count, const int *sources, const int *degrees,
                           const int *destinations, const int *weights, MPI_Info info, int reorders,
                           MPI_Comm *made) {
  (void)info, (void)reorders;
  int rank = 0, size = 0, count = 0;
  PMPI_Comm_rank(comm, &rank);
  PMPI_Comm_size(comm, &size);
  for (int i = 0; i < source_count; i++)
    count += degrees[i];
  if (!are_ranks(sources, source_count, size) || !are_ranks(destinations, count, size))
    return sz_raise("MPI_Dist_graph_create", comm, MPI_ERR_ARG);
  sz_enter("MPI_Dist_graph_create");
  struct sz_neighbours graph = {MPI_DIST_GRAPH, .is_weighted = weights != MPI_UNWEIGHTED};
  struct edge *own = sz_allocate((size_t)count, sizeof *own);
  for (int i = 0, at = 0; i < source_count; i++)
    for (int last = at + degrees[i]; at < last; at++)
      own[at] = (struct edge){sources[i], destinations[at], graph.is_weighted ? weights[at] : 0};
  struct edge *all = gather_edges(comm, own, &count);
  int *in = ends_at(rank, true, all, count, &graph.source_count);
  int *out = ends_at(rank, false, all, count, &graph.destination_count);
  free(own);
  free(all);
  graph.sources = in;
  graph.destinations = out;
  int error = make("MPI_Dist_graph_create", comm, true, graph, made);
  free(in);
  free(out);
  sz_leave();
  return error;
}

int PMPI_Topo_test(MPI_Comm comm, int *kind) {
  if (comm == MPI_COMM_NULL)
    return sz_raise("MPI_Topo_test", comm, MPI_ERR_COMM);
  struct sz_neighbours neighbours;
  *kind = sz_neighbours_of(comm, &neighbours) ? neighbours.kind : MPI_UNDEFINED;
  return MPI_SUCCESS;
}

/* After an error, `graph` is empty. */
static int find(const char *name, MPI_Comm comm, int kind, struct sz_neighbours *graph) {
  if (comm != MPI_COMM_NULL && sz_neighbours_of(comm, graph) && graph->kind == kind)
    return MPI_SUCCESS;
  *graph = (struct sz_neighbours){0};
  return sz_raise(name, comm, MPI_ERR_TOPOLOGY);
}

int PMPI_Graphdims_get(MPI_Comm comm, int *nodes, int *edges) {
  struct sz_neighbours graph;
  int error = find("MPI_Graphdims_get", comm, MPI_GRAPH, &graph);
  *nodes = graph.node_count;
  *edges = first_edge(graph.index, graph.node_count);
  return error;
}

int PMPI_Graph_get(MPI_Comm comm, int most_nodes, int most_edges, int *index, int *edges) {
  struct sz_neighbours graph;
  int error = find("MPI_Graph_get", comm, MPI_GRAPH, &graph);
  copy_some(index, most_nodes, graph.index, graph.node_count);
  copy_some(edges, most_edges, graph.edges, first_edge(graph.index, graph.node_count));
  return error;
}

static int list_edges(const char *name, MPI_Comm comm, int rank, int most, int *ranks, int *count) {
  struct sz_neighbours graph;
  int error = find(name, comm, MPI_GRAPH, &graph);
  if (error || rank < 0 || rank >= graph.node_count)
    return error ? error : sz_raise(name, comm, MPI_ERR_RANK);
  *count = graph.index[rank] - first_edge(graph.index, rank);
  copy_some(ranks, most, graph.edges + first_edge(graph.index, rank), *count);
  return MPI_SUCCESS;
}

int PMPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *count) {
  return list_edges("MPI_Graph_neighbors_count", comm, rank, 0, NULL, count);
}

int PMPI_Graph_neighbors(MPI_Comm comm, int rank, int most, int *ranks) {
  return list_edges("MPI_Graph_neighbors", comm, rank, most, ranks, &(int){0});
}

int PMPI_Dist_graph_neighbors_count(MPI_Comm comm, int *sources, int *destinations,
                                    int *is_weighted) {
  struct sz_neighbours graph;
  int error = find("MPI_Dist_graph_neighbors_count", comm, MPI_DIST_GRAPH, &graph);
  *sources = graph.source_count;
  *destinations = graph.destination_count;
  *is_weighted = graph.is_weighted;
  return error;
}

int PMPI_Dist_graph_neighbors(MPI_Comm comm, int most_sources, int *sources, int *source_weights,
                              int most_destinations, int *destinations, int *destination_weights) {
  struct sz_neighbours graph;
  int error = find("MPI_Dist_graph_neighbors", comm, MPI_DIST_GRAPH, &graph);
  copy_some(sources, most_sources, graph.sources, graph.source_count);
  copy_some(destinations, most_destinations, graph.destinations, graph.destination_count);
  if (graph.is_weighted && source_weights != MPI_UNWEIGHTED)
    copy_some(source_weights, most_sources, graph.sources + graph.source_count, graph.source_count);
  if (graph.is_weighted && destination_weights != MPI_UNWEIGHTED)
    copy_some(destination_weights, most_destinations, graph.destinations + graph.destination_count,
              graph.destination_count);
  return error;
}
