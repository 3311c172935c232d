/* Plays a spied program's trace as plain MPI calls. It knows nothing of the network: in SimGrid it
 * is timed like any other program. SimGrid's own replay would lose the communicators.
 *
 * It reads RANK.trace, and the file "spans", which has a line for each rank with the nanosecond at
 * which it called MPI_Finalize. It prints the lines of sz_print_tally. */
#include "common/fail.h"
#include "spy/replayer/collectives.h"
#include "spy/replayer/communicators.h"
#include "spy/replayer/messages.h"
#include "spy/replayer/work.h"

#include <stdio.h>
#include <stdlib.h>

/* The time between the polls is the program's own in either case. */
static void play_polls(const struct sz_event *event) {
  bool ends_wait = event->flags & SZ_ENDS_WAIT;
  sz_add_work(event->end_ns - event->start_ns - (ends_wait ? event->bytes : 0));
  sz_translated(ends_wait ? SZ_POLLS_AS_WAIT : SZ_POLLS_AS_WORK, event->tag, event->bytes);
}

static void play_event(struct sz_trace *trace, const struct sz_event *event,
                       struct sz_buffers buffers) {
  switch (event->action) {
  case SZ_SEND:
  case SZ_POST_RECEIVE:
    sz_play_message(trace, event, buffers);
    break;
  case SZ_RECEIVE:
    if (event->request)
      sz_play_end(event);
    else
      sz_play_message(trace, event, buffers);
    break;
  case SZ_SEND_DONE:
  case SZ_COLLECTIVE_DONE:
  case SZ_RELEASED:
    sz_play_end(event);
    break;
  case SZ_COLLECTIVE:
    sz_play_collective(trace, event, buffers);
    break;
  case SZ_POLLS:
    play_polls(event);
    break;
  case SZ_PROBE:
    sz_translated(SZ_PROBE_DROPPED, 1, event->end_ns - event->start_ns);
    break;
  case SZ_CREATE:
    sz_play_creation(trace, event);
    break;
  case SZ_FREE:
    sz_play_freeing(event);
    break;
  case SZ_OTHER:
    if (SZ_CALLS[event->call].kind == SZ_KIND_UNKNOWN ||
        SZ_CALLS[event->call].kind == SZ_KIND_COLLECTIVE)
      sz_keep_duration(event);
    break;
  default:
    break;
  }
}

static void play_trace(struct sz_trace *trace, int rank, int64_t span_ns) {
  struct sz_buffers buffers = sz_new_buffers(trace->buffer_bytes);
  struct sz_event last = {0};
  for (const struct sz_event *event; (event = sz_trace_next(trace)); last = *event) {
    if (event->start_ns > last.end_ns)
      sz_add_work(event->start_ns - last.end_ns);
    else if (event->start_ns < last.end_ns && event->thread != last.thread)
      sz_fail("threads of rank %d were in MPI at the same time, and SimGrid gives a rank only one",
              rank);
    play_event(trace, event, buffers);
  }
  sz_add_work(span_ns - last.end_ns);
  sz_do_work();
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
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char *path = sz_format("%d.trace", rank);
  struct sz_trace trace = sz_trace_open(path, ranks);
  free(path);
  int64_t span_ns = read_span_ns(rank);
  double start_s = MPI_Wtime();
  play_trace(&trace, rank, span_ns);
  sz_print_tally(rank, MPI_Wtime() - start_s);
  MPI_Finalize();
  return 0;
}
