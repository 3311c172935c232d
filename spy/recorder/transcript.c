#include "spy/recorder/transcript.h"

#include "spy/recorder/transcript_files.h"

enum { FIRST_LOAD_PERIOD_NS = 1000 };

void sz_transcript_open(const char *folder, int rank, int ranks, const char *host,
                        int64_t origin_ns) {
  sz_transcript_files_open(folder, rank, ranks);
  struct sz_record *record = sz_recorder.record;
  snprintf(record->usage.process.host, sizeof record->usage.process.host, "%s", host);
  record->origin_epoch_ns = origin_ns;
  record->trace_state = SZ_TRACE_WHOLE;
  record->version = SZ_RECORD_VERSION;
  sz_recorder.load_period_ns = FIRST_LOAD_PERIOD_NS;
  sz_book_beginning();
}

static void book_load(int64_t now_ns) {
  sz_recorder.record->total.time_ns = now_ns;
  sz_recorder.record->total.mpi_ns = sz_caller->mpi_ns;
  sz_book_load();
}

void sz_transcript_begin_call(int64_t start_ns) {
  book_load(start_ns);
  sz_caller->event_count = 0;
  sz_caller->entered_ns = start_ns;
}

void sz_transcript_end_call(enum sz_mpi_call call, int64_t end_ns) {
  sz_book_call(sz_caller, call, end_ns);
  book_load(end_ns);
}

void sz_transcript_add_polls(const struct sz_event *polls) {
  struct sz_caller *caller = sz_caller;
  if (caller->polls)
    sz_book_polls(caller, false);
  caller->polls = polls->tag;
  caller->polling_call = polls->call;
  caller->polling_since_ns = polls->start_ns;
  caller->polling_until_ns = polls->end_ns;
  caller->polling_ns = polls->bytes;
  caller->mpi_ns += polls->bytes;
  sz_recorder.record->calls[polls->call].count += polls->tag;
  sz_recorder.record->calls[polls->call].time_ns += polls->bytes;
}

void sz_transcript_close(int64_t end_ns) {
  struct sz_process *process = &sz_recorder.record->usage.process;
  if (sz_caller->polls)
    sz_book_polls(sz_caller, false);
  book_load(end_ns);
  process->wall_s = (double)end_ns * 1e-9;
  process->ending = SZ_FINALIZED;
  sz_transcript_files_close();
}
