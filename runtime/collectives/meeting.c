#include "collectives/meeting.h"

#include "protocols/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the collectives keep for a communicator. The arrays of `nodes` follow `upcoming`. */
struct layout {
  struct sz_nodes nodes;
  struct sz_meeting *newest;
  struct sz_meeting *upcoming[]; /* for each rank; NULL if no other rank is ahead of it */
};

void sz_meeting_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  PMPI_Abort(MPI_COMM_WORLD, 1);
  abort();
}

void *sz_meeting_allocate(size_t count, size_t bytes) {
  void *memory = calloc(count ? count : 1, bytes);
  if (!memory)
    sz_meeting_fail("no memory is left for %zu bytes of a collective", count * bytes);
  return memory;
}

static void group_by_node(struct sz_nodes *nodes, const struct sz_communicator *communicator) {
  int placed = 0;
  for (int rank = 0; rank < communicator->size; rank++)
    nodes->of_rank[rank] = SZ_NOBODY;
  for (int first = 0; first < communicator->size; first++) {
    if (nodes->of_rank[first] != SZ_NOBODY)
      continue;
    for (int rank = first; rank < communicator->size; rank++) {
      if (communicator->nodes[rank] != communicator->nodes[first])
        continue;
      nodes->of_rank[rank] = nodes->count;
      nodes->position[rank] = placed - nodes->starts[nodes->count];
      nodes->ranks[placed++] = rank;
    }
    nodes->starts[++nodes->count] = placed;
  }
}

static struct layout *layout_of(struct sz_communicator *communicator) {
  if (!communicator->layout) {
    size_t size = (size_t)communicator->size;
    struct layout *layout = sz_meeting_allocate(
        1, sizeof *layout + size * sizeof(struct sz_meeting *) + (4 * size + 1) * sizeof(int));
    int *numbers = (int *)(layout->upcoming + size);
    layout->nodes =
        (struct sz_nodes){0, numbers, numbers + size, numbers + 2 * size, numbers + 3 * size};
    group_by_node(&layout->nodes, communicator);
    communicator->layout = layout;
  }
  return communicator->layout;
}

static void open_meeting(struct layout *layout, struct sz_meeting first) {
  struct sz_meeting *meeting = sz_meeting_allocate(1, sizeof *meeting);
  *meeting = first;
  meeting->nodes = &layout->nodes;
  meeting->remaining = meeting->size;
  meeting->shares = sz_meeting_allocate((size_t)meeting->size, sizeof *meeting->shares);
  meeting->sizes = sz_meeting_allocate((size_t)meeting->size, sizeof *meeting->sizes);
  for (int rank = 0; rank < meeting->size; rank++)
    if (!layout->upcoming[rank])
      layout->upcoming[rank] = meeting;
  if (layout->newest)
    layout->newest->next = meeting;
  layout->newest = meeting;
}

struct sz_meeting *sz_meeting_join(const char *name, enum sz_operation operation, int root,
                                   MPI_Comm comm) {
  struct sz_communicator *communicator = sz_communicator(comm);
  struct layout *layout = layout_of(communicator);
  int rank = sz_rank_in(comm);
  if (!layout->upcoming[rank])
    open_meeting(layout, (struct sz_meeting){name, operation, root, .size = communicator->size});
  struct sz_meeting *meeting = layout->upcoming[rank];
  if (strcmp(meeting->name, name) != 0)
    sz_meeting_fail("rank %d calls %s where another rank called %s", rank, name, meeting->name);
  if (meeting->root != root)
    sz_meeting_fail("rank %d calls %s with root %d, and another rank with root %d", rank, name,
                    root, meeting->root);
  layout->upcoming[rank] = meeting->next;
  meeting->shares[rank].has_arrived = true;
  return meeting;
}

void sz_meeting_leave(struct sz_meeting *meeting, MPI_Comm comm) {
  if (--meeting->remaining > 0)
    return;
  struct layout *layout = sz_communicator(comm)->layout;
  if (layout->newest == meeting)
    layout->newest = NULL;
  for (int rank = 0; rank < meeting->size; rank++) {
    free(meeting->shares[rank].memory);
    free(meeting->shares[rank].offsets);
  }
  free(meeting->shares);
  free(meeting->sizes);
  free(meeting);
}

struct sz_share *sz_meeting_share(struct sz_meeting *meeting, int rank) {
  if (!meeting->shares[rank].has_arrived)
    sz_meeting_fail("%s ended before rank %d began it: do the ranks' counts agree?", meeting->name,
                    rank);
  return &meeting->shares[rank];
}
