#include "spy/watcher/log.h"

#include "spy/watcher/text.h"

#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROUNDING_BYTES = 2 << 20 }; /* the kernel's counts of resident pages lag a little */

#define APPEND(array, count, value)                                                                \
  ((array) = sz_resize(array, (size_t)(count) + 1, sizeof(__typeof__(value))),                     \
   (array)[(count)++] = (value))

static bool is_within(int value, int end) { return value >= 0 && value < end; }

static bool is_sound(struct sz_usage *usage) {
  struct sz_process *process = &usage->process;
  bool is_sound =
      is_within(process->thread_count, SZ_MOST_THREADS + 1) &&
      is_within(process->ending, SZ_MEASURED) && !process->host[sizeof process->host - 1] &&
      !process->kernel[sizeof process->kernel - 1] && !process->program[SZ_TASK_NAME_BYTES - 1];
  for (int i = 0; is_sound && i < process->thread_count; i++)
    is_sound = is_within(usage->threads[i].role, SZ_SPY_THREAD + 1) &&
               !usage->threads[i].name[SZ_TASK_NAME_BYTES - 1];
  return is_sound;
}

/* Versions 1 and 2 had fewer counters of calls, and 1 ended in a struct sz_peer for every rank of
 * the world. Gives the rank a record of today's layout, which keeps its version. */
static bool migrate(struct sz_logged_rank *rank) {
  enum { OLD_CALLS = SZ_MPI_Ireduce_scatter_block_c + 1 };
  const size_t head = offsetof(struct sz_record, calls) + OLD_CALLS * sizeof(struct sz_counter);
  const size_t tail = sizeof(struct sz_record) - offsetof(struct sz_record, sizes);
  const char *old = (const char *)rank->record;
  bool is_by_rank = rank->record->version == 1;
  size_t entry = is_by_rank ? sizeof(struct sz_peer) : sizeof(struct sz_met_peer);
  if (rank->bytes <= head + tail || (rank->bytes - head - tail) % entry != 0)
    return false;
  int peers = (int)((rank->bytes - head - tail) / entry);
  if (is_by_rank && peers != rank->record->ranks)
    return false;
  size_t bytes = sz_record_bytes(is_by_rank ? peers + (-peers & (SZ_PEERS_AT_ONCE - 1)) : peers);
  struct sz_record *record =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (record == MAP_FAILED)
    return false;
  memcpy(record, old, head);
  memcpy((char *)record + offsetof(struct sz_record, sizes), old + head,
         is_by_rank ? tail : rank->bytes - head);
  for (int i = 0; is_by_rank && i < peers; i++)
    record->peers[i] = (struct sz_met_peer){i, ((const struct sz_peer *)(old + head + tail))[i]};
  munmap(rank->record, rank->bytes);
  *rank = (struct sz_logged_rank){.record = record, .bytes = bytes};
  return true;
}

static bool is_whole(struct sz_logged_rank *rank) {
  int version = rank->record->version;
  if (version == 1 || version == 2 ? !migrate(rank) : version != SZ_RECORD_VERSION)
    return false;
  struct sz_record *record = rank->record;
  int count = rank->bytes > sizeof *record ? sz_peer_count(rank) : 0;
  if (count == 0 || count % SZ_PEERS_AT_ONCE != 0 || rank->bytes != sz_record_bytes(count))
    return false;
  for (int i = 0; i < count; i++)
    if (record->peers[i].rank < 0 || record->peers[i].rank >= record->ranks)
      return false;
  return is_sound(&record->usage) && is_within(record->usage.process.rank, record->ranks) &&
         is_within(record->load_count, SZ_LOAD_POINTS + 1) &&
         is_within(record->trace_state, SZ_TRACE_CUT + 1);
}

static void read_record(const char *path, void *data) {
  struct sz_log *log = data;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  struct stat about = {0};
  struct sz_record *record = MAP_FAILED;
  if (file >= 0 && fstat(file, &about) == 0 &&
      (size_t)about.st_size > offsetof(struct sz_record, calls))
    record = mmap(NULL, (size_t)about.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (file >= 0)
    close(file);
  struct sz_logged_rank rank = {.record = record, .bytes = (size_t)about.st_size};
  if (record != MAP_FAILED && is_whole(&rank)) {
    rank.path = sz_format("%s", path);
    APPEND(log->logged, log->logged_count, rank);
    return;
  }
  log->damaged_files++;
  if (record != MAP_FAILED)
    munmap(rank.record, rank.bytes);
}

static int compare_logged(const void *left, const void *right) {
  const struct sz_logged_rank *a = left;
  const struct sz_logged_rank *b = right;
  int by_rank = a->record->usage.process.rank - b->record->usage.process.rank;
  int by_time = a->record->origin_epoch_ns < b->record->origin_epoch_ns ? -1 : 1;
  if (a->world != b->world)
    return a->world - b->world;
  return by_rank ? by_rank : by_time;
}

/* The second process to have a rank belongs to the second world. */
static void sort_into_worlds(struct sz_log *log) {
  if (log->logged_count == 0)
    return;
  qsort(log->logged, (size_t)log->logged_count, sizeof *log->logged, compare_logged);
  log->origin_epoch_ns = INT64_MAX;
  for (struct sz_logged_rank *one = log->logged; one < log->logged + log->logged_count; one++) {
    const struct sz_record *record = one->record;
    if (one > log->logged && one[-1].record->usage.process.rank == record->usage.process.rank)
      one->world = one[-1].world + 1;
    if (one->world >= log->worlds)
      log->worlds = one->world + 1;
    if (record->ranks > log->world_size)
      log->world_size = record->ranks;
    if (record->origin_epoch_ns < log->origin_epoch_ns)
      log->origin_epoch_ns = record->origin_epoch_ns;
  }
  qsort(log->logged, (size_t)log->logged_count, sizeof *log->logged, compare_logged);
  for (int i = 0; i < log->logged_count; i++)
    APPEND(log->ranks, log->rank_count, &log->logged[i].record->usage);
}

/* The numbers differ if the rank runs in a PID namespace of its own. */
static bool is_logged_rank(const struct sz_log *log, const struct sz_process *process) {
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_process *rank = &log->ranks[i]->process;
    if (rank->start_s == process->start_s && strcmp(rank->kernel, process->kernel) == 0 &&
        (rank->pid == process->pid || strcmp(rank->program, process->program) == 0))
      return true;
  }
  return false;
}

static struct sz_usage *new_usage(void) {
  return memset(sz_resize(NULL, 1, sizeof(struct sz_usage)), 0, sizeof(struct sz_usage));
}

static void read_processes(struct sz_log *log, FILE *file) {
  for (;;) {
    struct sz_usage *usage = new_usage();
    bool is_read = fread(&usage->process, sizeof usage->process, 1, file) == 1;
    size_t threads = (size_t)usage->process.thread_count;
    is_read = is_read && threads <= SZ_MOST_THREADS &&
              fread(usage->threads, sizeof *usage->threads, threads, file) == threads &&
              is_sound(usage);
    if (is_read && !is_logged_rank(log, &usage->process))
      APPEND(log->others, log->other_count, usage);
    else
      free(usage);
    if (!is_read)
      return;
  }
}

static int64_t peak_of(const struct sz_usage *usage) {
  return usage ? usage->process.memory.rss_max_bytes : 0;
}

/* The kernel knows the exact peak of the largest process, even after SIGKILL, but not which it was.
 * If no sample came up to it, it is the largest of those that were never seen to end. */
static void place_exact_peak(struct sz_log *log, const struct sz_watch *watch, int first_other) {
  struct sz_usage *largest = NULL;
  struct sz_usage *largest_unseen = NULL;
  int candidates = 0;
  for (int i = 0; i < log->logged_count + log->other_count - first_other; i++) {
    struct sz_usage *usage =
        i < log->logged_count ? log->ranks[i] : log->others[first_other + i - log->logged_count];
    if (strcmp(usage->process.kernel, watch->kernel) != 0 ||
        (watch->rank != SZ_NO_RANK && usage->process.rank != watch->rank))
      continue;
    candidates++;
    if (peak_of(usage) > peak_of(largest))
      largest = usage;
    if (usage->process.ending == SZ_UNSEEN_END && peak_of(usage) >= peak_of(largest_unseen))
      largest_unseen = usage;
  }
  if (watch->rss_max_bytes <= peak_of(largest) + (candidates ? ROUNDING_BYTES : 0))
    return;
  if (!largest_unseen || (candidates > 1 && 2 * peak_of(largest_unseen) < watch->rss_max_bytes)) {
    largest_unseen = new_usage();
    largest_unseen->process = (struct sz_process){.program = "(unseen)", .rank = watch->rank};
    APPEND(log->others, log->other_count, largest_unseen);
  }
  struct sz_memory *memory = &largest_unseen->process.memory;
  memory->rss_max_bytes = watch->rss_max_bytes;
  if (memory->virtual_max_bytes < memory->rss_max_bytes)
    memory->virtual_max_bytes = memory->rss_max_bytes;
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* Without MPI, a command's row has the peaks of its processes, and their CPU time together. */
static void add_command_row(struct sz_log *log, const struct sz_watch *watch, int first_other) {
  struct sz_usage *row = new_usage();
  struct sz_memory peaks = {0};
  double cpu_s = 0;
  for (int i = first_other; i < log->other_count; i++) {
    const struct sz_memory *memory = &log->others[i]->process.memory;
    if (memory->rss_max_bytes >= peaks.rss_max_bytes)
      *row = *log->others[i];
    peaks.rss_max_bytes = larger(peaks.rss_max_bytes, memory->rss_max_bytes);
    peaks.virtual_max_bytes = larger(peaks.virtual_max_bytes, memory->virtual_max_bytes);
    peaks.stack_max_bytes = larger(peaks.stack_max_bytes, memory->stack_max_bytes);
    cpu_s += log->others[i]->process.cpu_s;
  }
  row->process.memory = peaks;
  row->process.rank = watch->rank == SZ_NO_RANK ? 0 : watch->rank;
  row->process.wall_s = watch->elapsed_s;
  row->process.cpu_s = cpu_s > watch->cpu_s ? cpu_s : watch->cpu_s;
  APPEND(log->ranks, log->rank_count, row);
}

static void merge_watch(struct sz_watch *all, const struct sz_watch *one) {
  if (!all->version)
    *all = *one;
  if (one->rank < all->rank) {
    all->rank = one->rank;
    memcpy(all->command, one->command, sizeof all->command);
  }
  if (one->elapsed_s > all->elapsed_s)
    all->elapsed_s = one->elapsed_s;
  if (one->status > 0 ? all->status <= 0 : all->status == 0)
    all->status = one->status;
  all->has_ended &= one->has_ended;
}

static void read_watch(const char *path, void *data) {
  struct sz_log *log = data;
  FILE *file = fopen(path, "re");
  struct sz_watch watch;
  if (file && fread(&watch, sizeof watch, 1, file) == 1 && watch.version == SZ_WATCH_VERSION) {
    int first_other = log->other_count;
    watch.kernel[sizeof watch.kernel - 1] = watch.command[sizeof watch.command - 1] = '\0';
    read_processes(log, file);
    place_exact_peak(log, &watch, first_other);
    if (log->logged_count == 0)
      add_command_row(log, &watch, first_other);
    merge_watch(&log->watch, &watch);
  } else {
    log->damaged_files++;
  }
  if (file)
    fclose(file);
}

static int compare_rows(const void *left, const void *right) {
  return (*(struct sz_usage *const *)left)->process.rank -
         (*(struct sz_usage *const *)right)->process.rank;
}

struct sz_log sz_log_read(const char *records) {
  struct sz_log log = {.watch.status = SZ_NO_STATUS};
  sz_visit_files(records, "*.record", read_record, &log);
  sort_into_worlds(&log);
  for (enum sz_remark remark = 0; remark < SZ_REMARK_COUNT; remark++)
    sz_remark_read(records, remark, log.remarks[remark]);
  sz_visit_files(records, "*.watch", read_watch, &log);
  if (log.logged_count == 0 && log.rank_count > 0)
    qsort(log.ranks, (size_t)log.rank_count, sizeof(struct sz_usage *), compare_rows);
  /* Ranks outlive the last word of a watcher that was killed. */
  for (int i = 0; i < log.logged_count && !log.watch.has_ended; i++)
    if (log.ranks[i]->process.wall_s > log.watch.elapsed_s)
      log.watch.elapsed_s = log.ranks[i]->process.wall_s;
  return log;
}

char *sz_trace_path(const struct sz_logged_rank *rank) {
  return sz_format("%.*s.trace", (int)(strrchr(rank->path, '.') - rank->path), rank->path);
}

void sz_log_free(struct sz_log *log) {
  for (int i = 0; i < log->logged_count; i++) {
    munmap(log->logged[i].record, log->logged[i].bytes);
    free(log->logged[i].path);
  }
  for (int i = 0; i < log->rank_count && log->logged_count == 0; i++)
    free(log->ranks[i]);
  for (int i = 0; i < log->other_count; i++)
    free(log->others[i]);
  free(log->logged);
  free(log->ranks);
  free(log->others);
}
