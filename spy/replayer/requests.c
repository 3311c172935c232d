#include "spy/replayer/requests.h"

#include "common/fail.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

static struct sz_handle_table pendings;

struct sz_pending *sz_new_pending(const struct sz_event *start, int count) {
  struct sz_pending *pending =
      sz_allocate(1, sizeof *pending + (size_t)count * sizeof(MPI_Request));
  pending->count = count;
  if (start->request)
    sz_keep(&pendings, &pending->entry, start->request);
  return pending;
}

MPI_Request *sz_new_request(const struct sz_event *start) {
  return start->request ? sz_new_pending(start, 1)->requests : NULL;
}

void sz_wait_for(struct sz_pending *pending) {
  sz_do_work();
  for (int i = 0; i < pending->count; i++)
    MPI_Wait(&pending->requests[i], MPI_STATUS_IGNORE);
  free(pending->memory);
  free(pending);
}

void sz_replay_end(const struct sz_event *end) {
  struct sz_pending *pending = sz_table_remove(&pendings, end->request);
  bool is_released = end->action == SZ_EVENT_RELEASED || end->action == SZ_EVENT_RECEIVE_RELEASED;
  if (!pending) {
    if (!is_released) /* its start could not be replayed */
      sz_keep_unreplayed(end);
    return;
  }
  if (is_released) {
    sz_do_work();
    while (pending->count > 0)
      MPI_Request_free(&pending->requests[--pending->count]);
  }
  sz_wait_for(pending);
}
