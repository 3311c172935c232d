#include "windows/epochs.h"

#include "accounting/strands.h"
#include "protocols/active_messages.h"
#include "protocols/requests.h"
#include "windows/costs.h"

/* Only a deadlock's report needs it. */
static const struct sz_rank *awaited(const struct sz_window *window, int target) {
  return target == SZ_ALL_TARGETS ? NULL : sz_window_rank(window, target);
}

void sz_flush(struct sz_window *window, int target, bool is_local) {
  const struct sz_outstanding *outstanding =
      target == SZ_ALL_TARGETS ? &window->outstanding : &window->targets[target].outstanding;
  bool has_waited = outstanding->buffers > 0;
  while (is_local ? outstanding->buffers : outstanding->accesses)
    sz_await(awaited(window, target));
  if (!is_local || has_waited)
    sz_strand_heed(sz_self(), window);
}

int sz_fence(struct sz_window *window, int promises) {
  if (window->locks > 0 || window->is_started || window->is_posted)
    return MPI_ERR_RMA_SYNC;
  sz_flush(window, SZ_ALL_TARGETS, false);
  sz_cohort_barrier(window->cohort, window->member, sz_fence_round_s);
  window->is_fenced = !(promises & MPI_MODE_NOSUCCEED);
  return MPI_SUCCESS;
}

static int size_of(MPI_Group group) {
  int size = 0;
  PMPI_Group_size(group, &size);
  return size;
}

static int member_at(const struct sz_window *window, MPI_Group group, int index) {
  int member = MPI_UNDEFINED;
  PMPI_Group_translate_ranks(group, 1, &index, window->group, &member);
  return member;
}

static bool is_subgroup(const struct sz_window *window, MPI_Group group) {
  for (int i = 0; group != MPI_GROUP_NULL && i < size_of(group); i++)
    if (member_at(window, group, i) == MPI_UNDEFINED)
      return false;
  return group != MPI_GROUP_NULL;
}

static void notify(const struct sz_window *window, int member, long *counter) {
  struct sz_rank *to = sz_window_rank(window, member);
  sz_notify(to, counter, sz_post_notice_s(sz_self(), to));
}

int sz_post(struct sz_window *window, MPI_Group origins, int promises) {
  if (!is_subgroup(window, origins))
    return MPI_ERR_GROUP;
  if (window->is_posted)
    return MPI_ERR_RMA_SYNC;
  window->is_posted = true;
  window->completions -= size_of(origins);
  for (int i = 0; i < size_of(origins) && !(promises & MPI_MODE_NOCHECK); i++) {
    int origin = member_at(window, origins, i);
    notify(window, origin, &sz_window_at(window, origin)->targets[window->member].posts);
  }
  return MPI_SUCCESS;
}

int sz_start(struct sz_window *window, MPI_Group targets, int promises) {
  if (!is_subgroup(window, targets))
    return MPI_ERR_GROUP;
  if (window->is_started || window->locks > 0)
    return MPI_ERR_RMA_SYNC;
  window->is_started = true;
  window->is_fenced = false;
  for (int i = 0; i < size_of(targets); i++) {
    int member = member_at(window, targets, i);
    struct sz_target *target = &window->targets[member];
    target->is_started = true;
    if (promises & MPI_MODE_NOCHECK)
      continue;
    while (target->posts == 0)
      sz_await(awaited(window, member));
    sz_strand_heed(sz_self(), &target->posts);
    target->posts--;
  }
  return MPI_SUCCESS;
}

int sz_complete(struct sz_window *window) {
  if (!window->is_started)
    return MPI_ERR_RMA_SYNC;
  window->is_started = false;
  for (int member = 0; member < window->cohort->size; member++) {
    if (!window->targets[member].is_started)
      continue;
    window->targets[member].is_started = false;
    sz_flush(window, member, false);
    notify(window, member, &sz_window_at(window, member)->completions);
  }
  return MPI_SUCCESS;
}

bool sz_try_to_end_exposure(struct sz_window *window) {
  window->is_posted = window->completions < 0;
  if (!window->is_posted)
    sz_strand_heed(sz_self(), &window->completions);
  return !window->is_posted;
}
