#include "spy/replayer/requests.h"

#include "common/fail.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

static struct sz_handle_table pendings;

struct sz_pending *sz_new_pending(const struct sz_event *start) {
  struct sz_pending *pending = sz_allocate(1, sizeof *pending);
  pending->request = MPI_REQUEST_NULL;
  if (start->request)
    sz_keep(&pendings, &pending->entry, start->request);
  return pending;
}

void sz_free_pending(struct sz_pending *pending) {
  free(pending->memory);
  free(pending);
}

MPI_Request *sz_new_request(const struct sz_event *start) {
  return start->request ? &sz_new_pending(start)->request : NULL;
}

void sz_replay_end(const struct sz_event *end) {
  struct sz_pending *pending = sz_table_remove(&pendings, end->request);
  bool is_released = end->action == SZ_EVENT_RELEASED || end->action == SZ_EVENT_RECEIVE_RELEASED;
  if (!pending) {
    if (!is_released) /* its start could not be replayed */
      sz_keep_unreplayed(end);
    return;
  }
  sz_do_work();
  if (is_released)
    MPI_Request_free(&pending->request);
  else
    MPI_Wait(&pending->request, MPI_STATUS_IGNORE);
  sz_free_pending(pending);
}
