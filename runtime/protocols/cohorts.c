#include "protocols/cohorts.h"

#include "accounting/strands.h"
#include "common/fail.h"
#include "common/schedules/operations.h"
#include "network/node_types.h"
#include "protocols/active_messages.h"
#include "protocols/communicators.h"
#include "protocols/requests.h"

#include <stdlib.h>
#include <string.h>

static struct sz_cohort *forming; /* the oldest comes first */

static struct sz_cohort *new_cohort(const char *call, const struct sz_communicator *communicator,
                                    size_t shared_bytes) {
  int size = communicator->size;
  struct sz_cohort *cohort =
      sz_allocate(1, sizeof *cohort + (size_t)size * sizeof *cohort->members);
  *cohort = (struct sz_cohort){sz_allocate(1, shared_bytes), size, .call = call,
                               .context = communicator->context};
  for (int member = 0; member < size; member++)
    cohort->members[member].rank = &sz_ranks[communicator->world_ranks[member]];
  return cohort;
}

struct sz_cohort *sz_cohort_join(const char *call, MPI_Comm comm, size_t shared_bytes) {
  const struct sz_communicator *communicator = sz_communicator(comm);
  int member = sz_rank_in(comm);
  struct sz_cohort **place = &forming;
  while (*place &&
         ((*place)->context != communicator->context || (*place)->members[member].has_joined))
    place = &(*place)->next;
  if (!*place)
    *place = new_cohort(call, communicator, shared_bytes);
  struct sz_cohort *cohort = *place;
  if (strcmp(cohort->call, call) != 0)
    sz_fail("rank %d calls %s where another rank called %s", member, call, cohort->call);
  cohort->members[member].has_joined = true;
  if (++cohort->present == cohort->size)
    *place = cohort->next;
  return cohort;
}

void sz_cohort_leave(struct sz_cohort *cohort) {
  if (--cohort->present > 0)
    return;
  free(cohort->shared);
  free(cohort);
}

double sz_empty_message_s(const struct sz_rank *from, const struct sz_rank *to) {
  return sz_node_type_costs(from, to, 0, 1).one_way_s;
}

void sz_cohort_barrier(struct sz_cohort *cohort, int member, sz_round_cost *round_s) {
  struct sz_cohort_member *own = &cohort->members[member];
  struct sz_team all = {.size = cohort->size, .me = member};
  struct sz_schedule schedule = sz_emit(sz_method_named(SZ_BARRIER, "doubling"), all, NULL);
  own->barriers++;
  for (int round = 0; 2 * round < schedule.count; round++) {
    const struct sz_step *receive = schedule.steps + round + round, *send = receive + 1;
    struct sz_cohort_member *next = &cohort->members[send->peer];
    sz_notify(next->rank, &next->notices[round], round_s(own->rank, next->rank));
    while (own->notices[round] < own->barriers)
      sz_await(cohort->members[receive->peer].rank);
    sz_strand_heed(own->rank, &own->notices[round]);
  }
  free(schedule.steps);
}
