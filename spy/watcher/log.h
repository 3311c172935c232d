/* All that a launch has left in its folder of records, read back. */
#ifndef SZ_SPY_LOG_H
#define SZ_SPY_LOG_H

#include "spy/record.h"
#include "spy/remark.h"

enum { SZ_NO_STATUS = -1, SZ_WATCH_VERSION = 1 };

/* The head of a watcher's file. The processes follow, each cut after its last thread. */
struct sz_watch {
  int32_t version;
  int32_t rank;
  int32_t status; /* as from wait, or SZ_NO_STATUS */
  int32_t has_ended;
  double elapsed_s;
  double cpu_s; /* these two are the kernel's, for the command and all that it waited for */
  int64_t rss_max_bytes; /* of the largest of them */
  char kernel[40];
  char command[1024];
};

struct sz_logged_rank {
  struct sz_record *record;
  size_t bytes;
  char *path;
  int world; /* from 0: a script may launch several, and a program may spawn some */
};

struct sz_log {
  struct sz_logged_rank *logged; /* by world, then rank */
  int logged_count;
  /* The rows of resources.csv: those ranks or, without MPI, each watcher's largest process. */
  struct sz_usage **ranks;
  int rank_count;
  struct sz_usage **others; /* the processes that are no MPI rank */
  int other_count;
  int worlds;
  int world_size; /* the largest */
  int damaged_files;
  char remarks[SZ_REMARK_COUNT][SZ_SUBJECT_BYTES]; /* empty where none was left */
  int64_t origin_epoch_ns;                         /* the first return from MPI_Init */
  struct sz_watch watch; /* all watchers': longest time, first failure, lowest rank's command */
};

struct sz_log sz_log_read(const char *records);
void sz_log_free(struct sz_log *log);

/* The caller frees it. */
char *sz_trace_path(const struct sz_logged_rank *rank);

static inline int sz_peer_count(const struct sz_logged_rank *rank) {
  return (int)((rank->bytes - sizeof *rank->record) / sizeof *rank->record->peers);
}

/* The bytes of a process that a watcher's file holds. */
static inline size_t sz_stored_bytes(const struct sz_usage *usage) {
  return sizeof usage->process + (size_t)usage->process.thread_count * sizeof *usage->threads;
}

#endif
