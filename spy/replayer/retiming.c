#include "spy/replayer/retiming.h"

#include "common/recording.h"
#include "spy/recorder/transcript.h"
#include "spy/replayer/work.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>

static const struct sz_event *under_way;
static int64_t started_ns, work_before_ns;

static int64_t simulated_ns(void) { return llround(smpi_zoo_now_s() * 1e9) + sz_undone_work_ns(); }

static int64_t own_ns(void) { return simulated_ns() - sz_recorder.record->origin_epoch_ns; }

void sz_retiming_open(int rank, int ranks) {
  const char *folder = getenv(SZ_TRANSCRIPT_VARIABLE);
  char host[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  if (!folder)
    return;
  MPI_Get_processor_name(host, &length);
  sz_transcript_open(folder, rank, ranks, host, simulated_ns());
}

void sz_retime_start(const struct sz_event *first) {
  if (!sz_recorder_in_turn || first->action == SZ_EVENT_BEGIN)
    return;
  under_way = first;
  started_ns = own_ns();
  work_before_ns = sz_computed_ns();
}

static void book_polls(int64_t end_ns) {
  struct sz_event polls = *under_way;
  int64_t polled_ns = end_ns - started_ns - (sz_computed_ns() - work_before_ns);
  polls.start_ns = started_ns;
  polls.end_ns = end_ns;
  polls.bytes = polled_ns > 0 ? polled_ns : 0;
  sz_transcript_add_polls(&polls);
}

void sz_retime_end(const struct sz_event *next) {
  if (!under_way)
    return;
  if (under_way->action == SZ_EVENT_POLLS) {
    book_polls(own_ns());
  } else {
    sz_transcript_begin_call(started_ns);
    for (const struct sz_event *event = under_way; event < next; event++)
      sz_note(*event);
    sz_transcript_end_call(under_way->call, own_ns());
  }
  under_way = NULL;
}

void sz_retiming_close(void) {
  if (sz_recorder_in_turn)
    sz_transcript_close(own_ns());
}
