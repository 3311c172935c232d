#include "spy/replayer/requests.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "spy/replayer/work.h"

#include <limits.h>
#include <stdlib.h>

#if SZ_SIMULATED /* SimGrid neither stores nor copies the contents of these */
#define NEW_BUFFER(bytes) SMPI_SHARED_MALLOC(bytes)
#else
#define NEW_BUFFER(bytes) sz_allocate(bytes, 1)
#endif

static struct sz_handle_table pendings;

struct sz_buffers sz_new_buffers(int64_t bytes) {
  return (struct sz_buffers){NEW_BUFFER((size_t)bytes), NEW_BUFFER((size_t)bytes)};
}

int sz_count_of(int64_t bytes) {
  if (bytes < 0 || bytes > INT_MAX)
    sz_fail("a transfer of %lld bytes is more than SimGrid can play", (long long)bytes);
  return (int)bytes;
}

struct sz_pending *sz_new_pending(const struct sz_event *start) {
  struct sz_pending *pending = sz_allocate(1, sizeof *pending);
  if (!sz_table_insert(&pendings, &pending->entry, start->request))
    sz_fail("out of memory");
  return pending;
}

void sz_play_end(const struct sz_event *end) {
  struct sz_pending *pending = sz_table_remove(&pendings, end->request);
  if (!pending)
    return;
  sz_do_work();
  if (end->action == SZ_RELEASED)
    MPI_Request_free(&pending->request);
  else
    MPI_Wait(&pending->request, MPI_STATUS_IGNORE);
  free(pending->memory);
  free(pending);
}
