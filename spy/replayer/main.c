/* Replays a spied program's trace as plain MPI calls. It knows nothing of the network: in SimGrid
 * it is timed like any other program. SimGrid's own replay would lose the communicators.
 *
 * It reads RANK.trace, and the file "spans", which has a line for each rank with the nanosecond at
 * which it called MPI_Finalize. An argument scales the computing. It prints the lines of
 * sz_print_tally. */
#include "common/fail.h"
#include "spy/replayer/code.h"
#include "spy/replayer/collectives.h"
#include "spy/replayer/communicators.h"
#include "spy/replayer/messages.h"
#include "spy/replayer/requests.h"
#include "spy/replayer/retiming.h"
#include "spy/replayer/windows.h"
#include "spy/replayer/work.h"

#include <stdio.h>
#include <stdlib.h>

/* Of a row of polls, at most one is replayed for so much work. */
enum { POLL_PERIOD_NS = 100000 };

/* The runtime's: it books the rank's next calls under this name. */
void smpi_zoo_book_as(const char *call) __attribute__((weak));

/* The time between the polls is the program's own in any case. Polls that watch a window's memory
 * wait for something that the trace does not hold. */
static void replay_polls(const struct sz_trace *trace, const struct sz_event *event,
                         bool is_unknown) {
  bool ends_wait = event->flags & SZ_FLAG_ENDS_WAIT;
  int64_t work_ns = event->end_ns - event->start_ns - event->bytes;
  int64_t polls = work_ns / POLL_PERIOD_NS < event->tag ? work_ns / POLL_PERIOD_NS : event->tag;
  for (int64_t left = polls; left > 0; left--) {
    sz_add_work(work_ns / left);
    work_ns -= work_ns / left;
    sz_replay_poll();
  }
  sz_add_work(work_ns);
  if (is_unknown || event->call == SZ_MPI_Win_sync ||
      (ends_wait && event + 1 < trace->end && event[1].action == SZ_EVENT_UNKNOWN)) {
    sz_keep_unreplayed(event);
    return;
  }
  if (!ends_wait && polls < event->tag)
    sz_keep_time(event->call, event->bytes - event->bytes / event->tag * polls);
  sz_translated(ends_wait ? SZ_POLLS_AS_WAIT : SZ_POLLS_AS_WORK, event->tag, event->bytes);
}

static void replay_event(struct sz_trace *trace, const struct sz_event *event) {
  bool is_unknown = sz_trace_is_unknown(trace, event);
  if (is_unknown && event->action != SZ_EVENT_POLLS) {
    sz_keep_unreplayed(event);
    return;
  }
  switch (event->action) {
  case SZ_EVENT_SEND:
  case SZ_EVENT_POST_RECEIVE:
    sz_replay_message(trace, event);
    break;
  case SZ_EVENT_RECEIVE:
    if (event->request)
      sz_replay_end(event);
    else
      sz_replay_message(trace, event);
    break;
  case SZ_EVENT_SEND_DONE:
  case SZ_EVENT_COLLECTIVE_DONE:
  case SZ_EVENT_DONE:
  case SZ_EVENT_RELEASED:
  case SZ_EVENT_RECEIVE_RELEASED:
    sz_replay_end(event);
    break;
  case SZ_EVENT_COLLECTIVE:
    sz_replay_collective(trace, event);
    break;
  case SZ_EVENT_POLLS:
    replay_polls(trace, event, is_unknown);
    break;
  case SZ_EVENT_PROBE:
    sz_replay_probe(event);
    break;
  case SZ_EVENT_DETACH:
    sz_replay_detach(trace);
    break;
  case SZ_EVENT_DERIVE:
    sz_replay_derivation(trace, event);
    break;
  case SZ_EVENT_CREATE:
    sz_replay_creation(trace, event);
    break;
  case SZ_EVENT_FREE:
    sz_replay_freeing(event);
    break;
  case SZ_EVENT_LOCAL:
    sz_keep_time(event->call, event->end_ns - event->start_ns);
    break;
  default:
    if (event->action >= SZ_EVENT_PUT)
      sz_replay_one_sided(trace, event);
  }
}

/* Threads mark partitions as ready side by side, and that takes no time worth replaying. */
static bool may_overlap(const struct sz_event *event) {
  return event->call >= SZ_MPI_Pready && event->call <= SZ_MPI_Pready_list;
}

static void replay_trace(struct sz_trace *trace, int rank, int64_t span_ns) {
  struct sz_event last = {0};
  sz_attach_buffer(trace);
  sz_open_communicators(trace);
  for (const struct sz_event *event; (event = sz_trace_next(trace));) {
    bool overlaps = event->start_ns < last.end_ns && event->thread != last.thread;
    if (overlaps && !may_overlap(event) && !may_overlap(&last))
      sz_fail("threads of rank %d were in MPI at the same time, and SimGrid gives a rank only one",
              rank);
    if (!(event->flags & SZ_FLAG_SAME_CALL))
      sz_retime_end(event);
    if (event->start_ns > last.end_ns)
      sz_add_work(event->start_ns - last.end_ns);
    if (!(event->flags & SZ_FLAG_SAME_CALL))
      sz_retime_start(event);
    smpi_zoo_book_as(SZ_CALLS[event->call].name);
    replay_event(trace, event);
    if (event->end_ns > last.end_ns)
      last = *event;
  }
  sz_retime_end(trace->end);
  sz_add_work(span_ns - last.end_ns);
  sz_do_work();
  sz_retiming_close();
  smpi_zoo_book_as(NULL);
}

static int64_t read_span_ns(int rank) {
  FILE *file = fopen("spans", "r");
  char line[64] = "";
  for (int i = 0; i <= rank; i++)
    if (!file || !fgets(line, sizeof line, file))
      sz_fail("cannot read the span of rank %d", rank);
  if (file)
    fclose(file);
  return strtoll(line, NULL, 10);
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  sz_share_code(argv[0]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc > 1)
    sz_scale_work(strtod(argv[1], NULL));
  char *path = sz_format("%d.trace", rank);
  struct sz_trace trace = sz_trace_open(path, ranks);
  free(path);
  int64_t span_ns = read_span_ns(rank);
  sz_retiming_open(rank, ranks);
  double start_s = MPI_Wtime();
  replay_trace(&trace, rank, span_ns);
  sz_print_tally(rank, MPI_Wtime() - start_s);
  MPI_Finalize();
  return 0;
}
