#include "collectives/plan.h"

#include "collectives/choice.h"
#include "common/fail.h"
#include "network/paths.h"
#include "protocols/communicators.h"

#include <stdlib.h>

/* What the collectives keep for a communicator. The arrays of `nodes` follow `calls`. */
struct layout {
  struct sz_nodes nodes;
  long calls[]; /* of each rank */
};

static struct layout *layout_of(struct sz_communicator *communicator) {
  if (!communicator->layout) {
    size_t size = (size_t)communicator->size;
    struct layout *layout =
        sz_allocate(1, sizeof *layout + size * sizeof(long) + (4 * size + 1) * sizeof(int));
    layout->nodes =
        sz_group_by_node(communicator->nodes, communicator->size, (int *)(layout->calls + size));
    communicator->layout = layout;
  }
  return communicator->layout;
}

/* NULL for blocks of one size. `mean` gets their mean. */
static double *list_sizes(const struct sz_buffer *buffer, int blocks, double *mean) {
  *mean = buffer->is_listed ? 0 : sz_buffer_bytes(buffer, 0);
  double *sizes = buffer->is_listed ? sz_allocate((size_t)blocks, sizeof *sizes) : NULL;
  for (int i = 0; sizes && i < blocks; i++)
    *mean += sizes[i] = sz_buffer_bytes(buffer, i);
  *mean /= sizes ? blocks : 1;
  return sizes;
}

/* The sizes that the algorithm goes by: of the side with a block for each rank, if there is one. */
static struct sz_team team_of(const struct sz_call *call) {
  struct sz_team all = {.size = call->size, .me = call->rank, .root = call->root};
  bool goes_by_in = sz_call_reduces(call) || call->in_blocks > call->out_blocks;
  if (call->operation == SZ_ALLTOALL)
    all.received = list_sizes(&call->in, call->size, &all.bytes);
  if (call->operation != SZ_BARRIER)
    all.sizes = list_sizes(goes_by_in ? &call->in : &call->out, call->size, &all.bytes);
  return all;
}

static bool has_empty_block(const struct sz_team *team) {
  for (int rank = 0; team->sizes && rank < team->size; rank++)
    if (rank != team->me && team->sizes[rank] == 0)
      return true;
  return false;
}

/* Where ranks know different sizes, each chooses for itself, among the algorithms that fit together
 * since they send the same messages. An exchange with a few partners is not what was measured. */
static struct sz_choice choose(const struct sz_call *call, const struct sz_team *all, int nodes) {
  struct sz_choice choice = sz_choose(call->operation, all->bytes, all->size, nodes);
  if (call->is_uneven && (!sz_method_is_direct(choice.method) || has_empty_block(all)))
    return (struct sz_choice){sz_direct_method(call->operation), 1, 1};
  return choice;
}

/* These two return the size of a block. */
static double plan_algorithm(struct sz_plan *plan, const struct sz_call *call,
                             const struct sz_nodes *nodes) {
  struct sz_team all = team_of(call);
  if (all.bytes > 0 || all.received || call->operation == SZ_BARRIER) {
    struct sz_choice choice = choose(call, &all, nodes->count);
    plan->factor = choice.factor;
    plan->contention = choice.contention;
    plan->schedule = sz_emit(choice.method, all, nodes);
  }
  free((double *)all.sizes);
  free((double *)all.received);
  return all.bytes;
}

/* Libraries start all of a neighbourhood's messages at once. */
static double plan_neighbourhood(struct sz_plan *plan, const struct sz_call *call) {
  const struct sz_neighbours *neighbours = &call->neighbours;
  struct sz_exchange *exchanges = sz_allocate(
      (size_t)neighbours->source_count + (size_t)neighbours->destination_count, sizeof *exchanges);
  int count = 0;
  double largest_bytes = 0;
  for (int i = 0; i < neighbours->source_count; i++)
    if (neighbours->sources[i] != MPI_PROC_NULL && sz_buffer_bytes(&call->in, i) > 0)
      exchanges[count++] = (struct sz_exchange){0, SZ_NOBODY, neighbours->sources[i]};
  for (int i = 0; i < neighbours->destination_count; i++) {
    double bytes = sz_buffer_bytes(&call->out, call->operation == SZ_ALLTOALL ? i : 0);
    if (neighbours->destinations[i] != MPI_PROC_NULL && bytes > 0)
      exchanges[count++] = (struct sz_exchange){bytes, neighbours->destinations[i], SZ_NOBODY};
    largest_bytes = fmax(largest_bytes, bytes);
  }
  sz_step_exchanges(&(struct sz_team){&plan->schedule, .size = call->size}, exchanges, count);
  free(exchanges);
  return largest_bytes;
}

static double nonblocking_factor(enum sz_path path, enum sz_operation operation, double bytes) {
  const struct sz_nonblocking_parameters *measured = &sz_path(path)->nonblocking;
  const struct sz_ratios *ratios =
      operation == SZ_ALLREDUCE ? &measured->allreduce : &measured->other;
  return ratios->count ? ratios->rows[SZ_ROW_AT(ratios, from_bytes, bytes)].factor : 1;
}

struct sz_plan sz_plan(const struct sz_call *call) {
  struct sz_communicator *communicator = sz_communicator(call->comm);
  struct layout *layout = layout_of(communicator);
  struct sz_plan plan = {.factor = 1,
                         .contention = 1,
                         .path = layout->nodes.count > 1 ? SZ_BETWEEN
                                                         : sz_path_of(sz_self(), sz_self()),
                         .number = layout->calls[call->rank]++};
  double bytes = call->among_neighbours ? plan_neighbourhood(&plan, call)
                                        : plan_algorithm(&plan, call, &layout->nodes);
  for (int i = 0; i < plan.schedule.count; i++)
    if (sz_step_is_message(&plan.schedule.steps[i]))
      plan.schedule.steps[i].peer = communicator->world_ranks[plan.schedule.steps[i].peer];
  if (call->form != SZ_FORM_BLOCKING)
    plan.factor *= nonblocking_factor(plan.path, call->operation, bytes);
  return plan;
}
