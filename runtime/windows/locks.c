#include "windows/locks.h"

#include "accounting/strands.h"
#include "common/fail.h"
#include "protocols/active_messages.h"
#include "protocols/requests.h"
#include "windows/costs.h"

#include <stdlib.h>

struct sz_lock_request {
  struct sz_active_message message;
  struct sz_window *origin, *target;
  bool is_exclusive;
  struct sz_lock_request *next;
};

static void take_answer(struct sz_active_message *message) {
  struct sz_window *origin = ((struct sz_lock_request *)message)->origin;
  origin->lock_answers_due--;
  sz_active_wake(message->to, &origin->lock_answers_due);
  free(message);
}

static void answer(struct sz_active_message *message) {
  *message = (struct sz_active_message){message->to, message->from, .costs = message->costs,
                                        .handle = take_answer};
  sz_active_send(message);
}

static void grant_what_fits(struct sz_window *target) {
  for (struct sz_lock_request *request; (request = target->lock_queue);) {
    if (target->lock_holders > 0 && (request->is_exclusive || target->is_locked_exclusively))
      return;
    target->lock_holders++;
    target->is_locked_exclusively = request->is_exclusive;
    target->lock_queue = request->next;
    answer(&request->message);
  }
}

static void acquire(struct sz_active_message *message) {
  struct sz_lock_request *request = (struct sz_lock_request *)message;
  struct sz_lock_request **place = &request->target->lock_queue;
  while (*place)
    place = &(*place)->next;
  *place = request;
  grant_what_fits(request->target);
}

static void release(struct sz_active_message *message) {
  struct sz_window *target = ((struct sz_lock_request *)message)->target;
  target->lock_holders--;
  answer(message);
  grant_what_fits(target);
}

static void ask(struct sz_window *window, int target, bool is_exclusive,
                void (*handle)(struct sz_active_message *)) {
  struct sz_rank *to = sz_window_rank(window, target);
  struct sz_lock_request *request = sz_allocate(1, sizeof *request);
  *request = (struct sz_lock_request){
      {sz_self(), to, .costs.one_way_s = sz_lock_step_s(sz_self(), to),
       .needs_receiver = sz_window_waits_for(window, target), .handle = handle},
      window,
      sz_window_at(window, target),
      is_exclusive,
      NULL};
  window->lock_answers_due++;
  sz_active_send(&request->message);
}

static void await_answers(const struct sz_window *window, int target) {
  while (window->lock_answers_due > 0)
    sz_await(target == SZ_ALL_TARGETS ? NULL : sz_window_rank(window, target));
  sz_strand_heed(sz_self(), &window->lock_answers_due);
}

static int first_of(int target) { return target == SZ_ALL_TARGETS ? 0 : target; }

static int last_of(const struct sz_window *window, int target) {
  return target == SZ_ALL_TARGETS ? window->cohort->size - 1 : target;
}

int sz_lock(struct sz_window *window, int target, bool is_exclusive, int promises) {
  bool is_all = target == SZ_ALL_TARGETS;
  if (window->is_started ||
      (is_all ? window->locks > 0 : window->targets[target].lock != SZ_UNLOCKED))
    return MPI_ERR_RMA_SYNC;
  window->is_fenced = false;
  window->has_locked_all = is_all;
  bool is_checked = !(promises & MPI_MODE_NOCHECK);
  for (int member = first_of(target); member <= last_of(window, target); member++) {
    window->locks++;
    window->targets[member].lock = is_checked ? SZ_LOCKED : SZ_LOCKED_UNCHECKED;
    if (is_checked)
      ask(window, member, is_exclusive, acquire);
  }
  await_answers(window, target);
  return MPI_SUCCESS;
}

int sz_unlock(struct sz_window *window, int target) {
  bool is_all = target == SZ_ALL_TARGETS;
  if (is_all != window->has_locked_all || window->targets[first_of(target)].lock == SZ_UNLOCKED)
    return MPI_ERR_RMA_SYNC;
  sz_flush(window, target, false);
  window->has_locked_all = false;
  for (int member = first_of(target); member <= last_of(window, target); member++) {
    if (window->targets[member].lock == SZ_LOCKED)
      ask(window, member, false, release);
    window->targets[member].lock = SZ_UNLOCKED;
    window->locks--;
  }
  await_answers(window, target);
  return MPI_SUCCESS;
}
