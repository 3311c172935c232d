#include "collectives/reduction.h"

#include "common/fail.h"
#include "kernel/kernel.h"
#include "node/computing.h"
#include "node/stopwatch.h"
#include "protocols/payload.h"

#include <simgrid/engine.h>
#include <simgrid/semaphore.h>
#include <stdlib.h>
#include <xbt/config.h>

static bool is_users(MPI_Op op) {
  const MPI_Op predefined[] = {MPI_SUM,    MPI_MAX,    MPI_MIN, MPI_PROD, MPI_LAND,
                               MPI_LOR,    MPI_LXOR,   MPI_BOR, MPI_BAND, MPI_BXOR,
                               MPI_MAXLOC, MPI_MINLOC, NULL};
  const MPI_Op *known = predefined;
  while (*known && *known != op)
    known++;
  return !*known;
}

struct sz_reduction sz_reduction_new(MPI_Op op, struct sz_block vector, int first, int last) {
  MPI_Aint bound = 0, extent = 0, lowest = 0, span = 0;
  PMPI_Type_get_extent(vector.type, &bound, &extent);
  PMPI_Type_get_true_extent(vector.type, &lowest, &span);
  MPI_Aint reach = (vector.count - 1) * extent;
  sz_kernel_hold_op(op);
  return (struct sz_reduction){.op = op,
                               .is_timed = is_users(op) && sz_computing_is_simulated(),
                               .lowest = lowest + (reach < 0 ? reach : 0),
                               .span = span + labs(reach),
                               .result_offset = first * extent,
                               .last = last};
}

void sz_reduction_free(const struct sz_reduction *reduction) {
  sz_kernel_release_op(reduction->op);
}

void sz_give_vector(struct sz_share *share, const struct sz_reduction *reduction,
                    struct sz_block vector) {
  share->memory = sz_allocate((size_t)reduction->span, 1);
  share->vector = share->memory - reduction->lowest;
  sz_copy(vector.data, vector.count, vector.type, share->vector, vector.count, vector.type);
}

/* Reading a clock takes simulated time, in which other ranks would run and be timed too. An
 * operator that lets time pass in another way has paid for itself. */
static void apply_timed(struct sz_meeting *meeting, MPI_Op op, const void *in,
                        struct sz_block inout) {
  double reading_s = sg_cfg_get_double("smpi/wtime");
  double from_s = simgrid_get_clock();
  sg_cfg_set_double("smpi/wtime", 0);
  double empty_s = sz_stopwatch_empty_s();
  sz_stopwatch_start();
  sz_kernel_reduce(in, inout.data, inout.count, inout.type, op);
  double taken_s = sz_stopwatch_read().own_s - empty_s;
  if (reading_s > 0)
    sg_cfg_set_double("smpi/wtime", reading_s);
  meeting->timed_s += simgrid_get_clock() > from_s || taken_s < 0 ? 0 : taken_s;
  meeting->timed_count++;
}

static void combine(struct sz_meeting *meeting, const struct sz_reduction *reduction,
                    struct sz_block vector) {
  for (; meeting->combined <= reduction->last; meeting->combined++) {
    struct sz_share *share = sz_meeting_share(meeting, meeting->combined);
    char *before = meeting->combined > 0 ? share[-1].vector : NULL;
    vector.data = share->vector;
    if (!share->vector)
      share->vector = before;
    else if (before && reduction->is_timed)
      apply_timed(meeting, reduction->op, before, vector);
    else if (before)
      sz_kernel_reduce(before, vector.data, vector.count, vector.type, reduction->op);
  }
}

void sz_take_reduction(struct sz_meeting *meeting, const struct sz_reduction *reduction,
                       struct sz_block vector, struct sz_block result) {
  bool takes_turns = is_users(reduction->op) && meeting->combined <= reduction->last;
  if (takes_turns) {
    if (!meeting->turn)
      meeting->turn = sg_sem_init(1);
    sg_sem_acquire(meeting->turn);
  }
  combine(meeting, reduction, vector);
  if (takes_turns)
    sg_sem_release(meeting->turn);
  const char *data = meeting->shares[reduction->last].vector;
  if (data)
    sz_copy(data + reduction->result_offset, result.count, result.type, result.data, result.count,
            result.type);
  /* The result has waited for the rank that reduces most. */
  if (meeting->timed_s > 0)
    smpi_execute(meeting->timed_s / meeting->timed_count * meeting->most_reduced_bytes /
                 vector.bytes);
}
