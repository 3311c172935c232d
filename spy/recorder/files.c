/* The rank's two mapped files. Their blocks are allocated before they are mapped, or a full disk
 * would kill the program with SIGBUS. */
#include "spy/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A whole number of pages, up to pages of 64 KiB. Only one window is resident at a time. */
enum { WINDOW_EVENTS = 16384, WINDOW_BYTES = WINDOW_EVENTS * sizeof(struct sz_event) };

static struct {
  int file;
  int64_t limit_bytes;
  struct sz_event *window;
} trace = {.file = -1};

static int record_file = -1;

/* False with errno set if it fails. */
static bool allocate(int file, int64_t offset, size_t bytes) {
  struct rlimit limit;
  /* Past this limit the kernel sends SIGXFSZ, which would end the program. */
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)offset + bytes > limit.rlim_cur)
    errno = EFBIG;
  else
    errno = posix_fallocate(file, offset, (off_t)bytes);
  return errno == 0;
}

/* Allocates the first `used_bytes` of what it maps. NULL with errno set if it fails. */
static void *map_more(int file, int64_t offset, size_t used_bytes, size_t bytes) {
  if (!allocate(file, offset, used_bytes))
    return NULL;
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  return memory == MAP_FAILED ? NULL : memory;
}

static void open_trace(struct sz_record *record, char *path) {
  const char *limit = getenv(SZ_TRACE_VARIABLE);
  trace.limit_bytes = limit ? strtoll(limit, NULL, 10) : 0;
  if (trace.limit_bytes <= 0)
    return;
  snprintf(strrchr(path, '.'), sizeof ".trace", ".trace");
  trace.file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  record->trace_state = trace.file < 0 ? SZ_TRACE_CUT : SZ_TRACE_WHOLE;
}

struct sz_record *sz_record_create(int rank, int ranks) {
  const char *folder = getenv(SZ_RECORDS_VARIABLE);
  char path[PATH_MAX];
  int64_t epoch_ns = sz_clock_ns(CLOCK_REALTIME);
  snprintf(path, sizeof path, "%s/%d-%lld.record", folder, rank, (long long)epoch_ns);
  record_file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  size_t first_bytes = sz_record_bytes(SZ_PEERS_AT_ONCE);
  sz_recorder.peers = calloc((size_t)ranks, sizeof(struct sz_peer *));
  struct sz_record *record =
      record_file < 0 || !sz_recorder.peers
          ? NULL
          : map_more(record_file, 0, first_bytes, sz_record_bytes(ranks + SZ_PEERS_AT_ONCE));
  if (!record) {
    fprintf(stderr, "smpi-zoo spy: warning: rank %d is not logged: cannot write in %s: %s\n", rank,
            folder, strerror(errno));
    unlink(path);
    return NULL;
  }
  memset(record, 0, first_bytes); /* so that no call pays for a page's first touch */
  record->ranks = ranks;
  open_trace(record, path);
  return record;
}

struct sz_peer *sz_record_meet(int rank) {
  static int met;
  static struct sz_peer unlogged;
  int saved_errno = errno;
  bool has_room = met % SZ_PEERS_AT_ONCE != 0 || met == 0 ||
                  allocate(record_file, (int64_t)sz_record_bytes(met),
                           SZ_PEERS_AT_ONCE * sizeof(struct sz_met_peer));
  errno = saved_errno;
  if (!has_room) {
    sz_count_unlogged();
    return &unlogged;
  }
  struct sz_met_peer *peer = &sz_recorder.record->peers[met++];
  peer->rank = rank;
  return sz_recorder.peers[rank] = &peer->counters;
}

void sz_record_publish(void) { sync_file_range(record_file, 0, 0, SYNC_FILE_RANGE_WRITE); }

static bool move_window(void) {
  int saved_errno = errno;
  int64_t offset = sz_recorder.record->events / WINDOW_EVENTS * WINDOW_BYTES;
  if (trace.window)
    munmap(trace.window, WINDOW_BYTES);
  trace.window =
      offset < trace.limit_bytes ? map_more(trace.file, offset, WINDOW_BYTES, WINDOW_BYTES) : NULL;
#ifdef MADV_POPULATE_WRITE /* cheaper than a fault for each page */
  if (trace.window)
    madvise(trace.window, WINDOW_BYTES, MADV_POPULATE_WRITE);
#endif
  errno = saved_errno;
  return trace.window;
}

void sz_trace_append(const struct sz_event *event) {
  struct sz_record *record = sz_recorder.record;
  int64_t place = record->events % WINDOW_EVENTS;
  if ((place == 0 || !trace.window) && (record->trace_state != SZ_TRACE_WHOLE || !move_window())) {
    record->trace_state = SZ_TRACE_CUT;
    return;
  }
  trace.window[place] = *event;
  record->events++;
}

void sz_trace_trim(void) {
  if (trace.file < 0)
    return;
  if (trace.window)
    munmap(trace.window, WINDOW_BYTES);
  trace.window = NULL;
  (void)!ftruncate(trace.file, sz_recorder.record->events * (off_t)sizeof *trace.window);
}
