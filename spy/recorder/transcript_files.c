#include "spy/recorder/transcript_files.h"

#include "common/fail.h"
#include "spy/recorder/recorder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFERED_EVENTS = 512 };

struct transcript {
  struct sz_recorder_state recorder;
  const char *folder;
  int met_peers;
  size_t event_count;
  struct sz_event events[BUFFERED_EVENTS];
};

static struct transcript *in_turn(void) { return (struct transcript *)sz_recorder_in_turn; }

void sz_transcript_files_open(const char *folder, int rank, int ranks) {
  struct transcript *transcript = sz_allocate(1, sizeof *transcript);
  transcript->folder = folder;
  sz_give_turn(&transcript->recorder);
  sz_recorder.peers = sz_allocate((size_t)ranks, sizeof(struct sz_peer *));
  sz_recorder.record = sz_allocate(1, sz_record_bytes(ranks + SZ_PEERS_AT_ONCE));
  sz_recorder.record->ranks = ranks;
  sz_recorder.record->usage.process.rank = rank;
}

static void append_to_file(const char *ending, const void *data, size_t bytes) {
  char *path =
      sz_format("%s/%d.%s", in_turn()->folder, sz_recorder.record->usage.process.rank, ending);
  FILE *file = fopen(path, "ae");
  if (!file || fwrite(data, 1, bytes, file) != bytes || fclose(file) != 0)
    sz_fail("cannot write the log: %s", strerror(errno));
  free(path);
}

static void write_events(struct transcript *transcript) {
  append_to_file("trace", transcript->events, transcript->event_count * sizeof(struct sz_event));
  transcript->event_count = 0;
}

struct sz_peer *sz_record_meet(int rank) {
  struct sz_met_peer *peer = &sz_recorder.record->peers[in_turn()->met_peers++];
  peer->rank = rank;
  return sz_recorder.peers[rank] = &peer->counters;
}

void sz_trace_append(const struct sz_event *event) {
  struct transcript *transcript = in_turn();
  if (transcript->event_count == BUFFERED_EVENTS)
    write_events(transcript);
  transcript->events[transcript->event_count++] = *event;
  sz_recorder.record->events++;
}

void sz_transcript_files_close(void) {
  struct transcript *transcript = in_turn();
  int peers = (transcript->met_peers / SZ_PEERS_AT_ONCE + 1) * SZ_PEERS_AT_ONCE;
  write_events(transcript);
  append_to_file("record", sz_recorder.record, sz_record_bytes(peers));
  free(sz_caller->events.memory);
  free(sz_recorder.record);
  free(sz_recorder.peers);
  free(transcript);
  sz_recorder_in_turn = NULL;
}
