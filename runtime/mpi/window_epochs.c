/* MPI's calls that synchronise a window. */
#include "accounting/watchdog.h"
#include "mpi/calls.h"
#include "mpi/completions.h"
#include "mpi/windows.h"
#include "protocols/requests.h"
#include "windows/locks.h"

/* Programs call these in a loop until another rank has changed their memory. So each serves the
 * other ranks, and takes some time even if it had nothing to wait for. */
static int polled(const struct sz_window *window, double entered_s, int error) {
  if (sz_rank_now(sz_self()) == entered_s)
    sz_spend_test();
  if (window->flavor == MPI_WIN_FLAVOR_SHARED)
    sz_watchdog_calm(); /* a store may end the loop */
  return error;
}

static bool is_member(const struct sz_window *window, int target) {
  return target >= 0 && target < window->cohort->size;
}

static int lock(struct sz_window *window, int kind, int target, int promises) {
  if (kind != MPI_LOCK_EXCLUSIVE && kind != MPI_LOCK_SHARED)
    return MPI_ERR_LOCKTYPE;
  return sz_lock(window, target, kind == MPI_LOCK_EXCLUSIVE, promises);
}

static int flush(struct sz_window *window, int target, bool is_local) {
  if (target == SZ_ALL_TARGETS ? window->locks == 0 : window->targets[target].lock == SZ_UNLOCKED)
    return MPI_ERR_RMA_SYNC;
  sz_flush(window, target, is_local);
  return MPI_SUCCESS;
}

static int wait_for_origins(struct sz_window *window) {
  if (!window->is_posted)
    return MPI_ERR_RMA_SYNC;
  while (!sz_try_to_end_exposure(window))
    sz_await(NULL);
  return MPI_SUCCESS;
}

static int test_for_origins(struct sz_window *window, int *is_done) {
  if (!window->is_posted)
    return MPI_ERR_RMA_SYNC;
  *is_done = sz_try_to_end_exposure(window);
  return MPI_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SYNCHRONISE(call, parameters, arguments, action)                                           \
  int P##call parameters {                                                                         \
    struct sz_window *window = sz_window(win);                                                     \
    if (!window)                                                                                   \
      return SZ_SIMGRID(P##call) arguments;                                                        \
    sz_enter(#call);                                                                               \
    __attribute__((unused)) double entered_s = sz_rank_now(sz_self());                             \
    sz_requests_progress();                                                                        \
    int error = action;                                                                            \
    sz_leave();                                                                                    \
    return error;                                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define POLLED(action) polled(window, entered_s, action)
#define AT_TARGET(action)                                                                          \
  (is_member(window, target) ? (action) : target == MPI_PROC_NULL ? MPI_SUCCESS : MPI_ERR_RANK)

SYNCHRONISE(MPI_Win_fence, (int promises, MPI_Win win), (promises, win), sz_fence(window, promises))
SYNCHRONISE(MPI_Win_post, (MPI_Group group, int promises, MPI_Win win), (group, promises, win),
            sz_post(window, group, promises))
SYNCHRONISE(MPI_Win_start, (MPI_Group group, int promises, MPI_Win win), (group, promises, win),
            sz_start(window, group, promises))
SYNCHRONISE(MPI_Win_complete, (MPI_Win win), (win), sz_complete(window))
SYNCHRONISE(MPI_Win_wait, (MPI_Win win), (win), wait_for_origins(window))
SYNCHRONISE(MPI_Win_test, (MPI_Win win, int *is_done), (win, is_done),
            POLLED(test_for_origins(window, is_done)))
SYNCHRONISE(MPI_Win_lock, (int kind, int target, int promises, MPI_Win win),
            (kind, target, promises, win), AT_TARGET(lock(window, kind, target, promises)))
SYNCHRONISE(MPI_Win_lock_all, (int promises, MPI_Win win), (promises, win),
            sz_lock(window, SZ_ALL_TARGETS, false, promises))
SYNCHRONISE(MPI_Win_unlock, (int target, MPI_Win win), (target, win),
            POLLED(AT_TARGET(sz_unlock(window, target))))
SYNCHRONISE(MPI_Win_unlock_all, (MPI_Win win), (win), POLLED(sz_unlock(window, SZ_ALL_TARGETS)))
SYNCHRONISE(MPI_Win_flush, (int target, MPI_Win win), (target, win),
            POLLED(AT_TARGET(flush(window, target, false))))
SYNCHRONISE(MPI_Win_flush_local, (int target, MPI_Win win), (target, win),
            POLLED(AT_TARGET(flush(window, target, true))))
SYNCHRONISE(MPI_Win_flush_all, (MPI_Win win), (win), POLLED(flush(window, SZ_ALL_TARGETS, false)))
SYNCHRONISE(MPI_Win_flush_local_all, (MPI_Win win), (win),
            POLLED(flush(window, SZ_ALL_TARGETS, true)))
SYNCHRONISE(MPI_Win_sync, (MPI_Win win), (win), POLLED(MPI_SUCCESS))
