#include "spy/watcher/tables.h"

#include "spy/watcher/notes.h"
#include "spy/watcher/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static double seconds(int64_t time_ns) { return (double)time_ns * 1e-9; }

static void add(struct sz_counter *sum, const struct sz_counter *part) {
  sum->count += part->count;
  sum->bytes += part->bytes;
  sum->time_ns += part->time_ns;
}

struct pair {
  int source;
  int destination;
  struct sz_peer ends; /* as the source sent and as the destination received */
};

static int compare_pairs(const void *left, const void *right) {
  const struct pair *a = left;
  const struct pair *b = right;
  return a->source != b->source ? a->source - b->source : a->destination - b->destination;
}

/* Each end of each pair that talked. Counts them if `pairs` is NULL, and never fills more than
 * `room`. */
static size_t list_pairs(const struct sz_log *log, struct pair *pairs, size_t room) {
  size_t count = 0;
  for (int i = 0; i < log->logged_count; i++) {
    int rank = log->ranks[i]->process.rank;
    for (int index = 0; index < sz_peer_count(&log->logged[i]); index++) {
      struct sz_met_peer met = log->logged[i].record->peers[index];
      int peer = (int)met.rank;
      struct sz_peer both = met.counters;
      if (both.sent.count && count++ < room)
        pairs[count - 1] = (struct pair){rank, peer, {.sent = both.sent}};
      if (both.received.count && count++ < room)
        pairs[count - 1] = (struct pair){peer, rank, {.received = both.received}};
    }
  }
  return pairs && count > room ? room : count;
}

void sz_print_messages(FILE *file, const void *data) {
  size_t count = list_pairs(data, NULL, 0);
  struct pair *pairs = sz_resize(NULL, count, sizeof *pairs);
  count = list_pairs(data, pairs, count);
  qsort(pairs, count, sizeof *pairs, compare_pairs);
  fputs("source,destination,messages,bytes,received_messages,received_bytes,send_s,receive_s\n",
        file);
  for (size_t i = 0; i < count;) {
    struct pair sum = pairs[i];
    for (i++; i < count && compare_pairs(&sum, &pairs[i]) == 0; i++) {
      add(&sum.ends.sent, &pairs[i].ends.sent);
      add(&sum.ends.received, &pairs[i].ends.received);
    }
    fprintf(file, "%d,%d,%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%.9f,%.9f\n", sum.source,
            sum.destination, sum.ends.sent.count, sum.ends.sent.bytes, sum.ends.received.count,
            sum.ends.received.bytes, seconds(sum.ends.sent.time_ns),
            seconds(sum.ends.received.time_ns));
  }
  free(pairs);
}

void sz_print_calls(FILE *file, const void *data) {
  const struct sz_log *log = data;
  fputs("rank,call,kind,calls,bytes,duration_s\n", file);
  for (int i = 0; i < log->logged_count; i++)
    for (enum sz_mpi_call call = 0; call < SZ_CALL_COUNT; call++) {
      const struct sz_counter *counter = &log->logged[i].record->calls[call];
      if (counter->count)
        fprintf(file, "%d,%s,%s,%" PRId64 ",%" PRId64 ",%.9f\n", log->ranks[i]->process.rank,
                SZ_CALLS[call].name,
                sz_is_understood(call, log->logged[i].record->version)
                    ? sz_call_kind_name(SZ_CALLS[call].name)
                    : "not-understood",
                counter->count, counter->bytes, seconds(counter->time_ns));
    }
}

static struct sz_size_bin sum_size_bin(const struct sz_log *log, int traffic, int number) {
  struct sz_size_bin sum = {.smallest_bytes = INT64_MAX};
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_size_bin *part = &log->logged[i].record->sizes[traffic][number];
    add(&sum.counter, &part->counter);
    if (part->counter.count && part->smallest_bytes < sum.smallest_bytes)
      sum.smallest_bytes = part->smallest_bytes;
    if (part->counter.count && part->largest_bytes > sum.largest_bytes)
      sum.largest_bytes = part->largest_bytes;
  }
  return sum;
}

void sz_print_sizes(FILE *file, const void *data) {
  fputs("kind,smallest_bytes,largest_bytes,messages,bytes,duration_s\n", file);
  for (int traffic = 0; traffic < SZ_TRAFFIC_KINDS; traffic++)
    for (int number = 0; number < SZ_SIZE_BINS; number++) {
      struct sz_size_bin sum = sum_size_bin(data, traffic, number);
      if (sum.counter.count)
        fprintf(file, "%s,%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%.9f\n",
                traffic == SZ_COLLECTIVES ? "collective" : "point-to-point", sum.smallest_bytes,
                sum.largest_bytes, sum.counter.count, sum.counter.bytes,
                seconds(sum.counter.time_ns));
    }
}

void sz_print_load(FILE *file, const void *data) {
  const struct sz_log *log = data;
  fputs("rank,from_s,to_s,messages,bytes,collective_bytes,mpi_s\n", file);
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_record *record = log->logged[i].record;
    int64_t offset_ns = record->origin_epoch_ns - log->origin_epoch_ns;
    struct sz_load from = {0};
    for (int point = 0; point <= record->load_count; point++) {
      struct sz_load to = point < record->load_count ? record->load[point] : record->total;
      if (to.time_ns <= from.time_ns)
        continue;
      fprintf(file, "%d,%.9f,%.9f,%" PRId64 ",%" PRId64 ",%" PRId64 ",%.9f\n",
              record->usage.process.rank, seconds(offset_ns + from.time_ns),
              seconds(offset_ns + to.time_ns), to.messages - from.messages, to.bytes - from.bytes,
              to.collective_bytes - from.collective_bytes, seconds(to.mpi_ns - from.mpi_ns));
      from = to;
    }
  }
}

void sz_print_ranks(FILE *file, const void *data) {
  static const char *const traces[] = {"none", "whole", "cut"};
  const struct sz_log *log = data;
  fputs("rank,world,start_s,span_s,mpi_s,trace,events,record\n", file);
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_record *record = log->logged[i].record;
    fprintf(file, "%d,%d,%.9f,%.9f,%.9f,%s,%" PRId64 ",%s\n", record->usage.process.rank,
            log->logged[i].world, seconds(record->origin_epoch_ns - log->origin_epoch_ns),
            seconds(record->total.time_ns), seconds(record->total.mpi_ns),
            traces[record->trace_state], record->events, strrchr(log->logged[i].path, '/') + 1);
  }
}

#define ACTION_NAME(action, name) name,

static void print_events(FILE *file, const struct sz_record *record, FILE *trace,
                         int64_t offset_ns) {
  static const char *const actions[] = {SZ_ACTIONS(ACTION_NAME)};
  struct sz_event event;
  for (int64_t i = 0; i < record->events && fread(&event, sizeof event, 1, trace) == 1; i++)
    if (event.call < SZ_CALL_COUNT && event.action < SZ_ACTION_COUNT)
      fprintf(file, "%d,%d,%s,%s,%" PRId64 ",%" PRId64 ",%d,%d,%" PRId64 ",%u,%u\n",
              record->usage.process.rank, event.thread, SZ_CALLS[event.call].name,
              actions[event.action], offset_ns + event.start_ns, offset_ns + event.end_ns,
              event.peer, event.tag, event.bytes, event.communicator, event.request);
}

void sz_print_trace(FILE *file, const void *data) {
  const struct sz_log *log = data;
  fputs("rank,thread,call,action,start_ns,end_ns,peer,tag,bytes,communicator,request\n", file);
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_record *record = log->logged[i].record;
    char *trace_path = sz_trace_path(&log->logged[i]);
    FILE *trace = fopen(trace_path, "re");
    if (trace) {
      print_events(file, record, trace, record->origin_epoch_ns - log->origin_epoch_ns);
      fclose(trace);
    }
    free(trace_path);
  }
}

static void print_resources(FILE *file, struct sz_usage *const *usages, int count) {
  fprintf(file, "%s\n", SZ_RESOURCES_HEADER);
  for (int i = 0; i < count; i++) {
    sz_print_resources(file, usages[i]);
    fputc('\n', file);
  }
}

void sz_print_rank_resources(FILE *file, const void *data) {
  const struct sz_log *log = data;
  print_resources(file, log->ranks, log->rank_count);
}

void sz_print_other_resources(FILE *file, const void *data) {
  const struct sz_log *log = data;
  print_resources(file, log->others, log->other_count);
}

void sz_print_threads(FILE *file, const void *data) {
  const struct sz_log *log = data;
  fprintf(file, "%s,mpi_s,finding\n", SZ_THREADS_HEADER);
  for (int i = 0; i < log->logged_count + log->other_count; i++) {
    const struct sz_usage *usage =
        i < log->logged_count ? log->ranks[i] : log->others[i - log->logged_count];
    for (int j = 0; j < usage->process.thread_count; j++) {
      sz_print_thread(file, &usage->process, &usage->threads[j]);
      fprintf(file, ",%.6f,%s\n", usage->threads[j].mpi_s, sz_thread_finding(&usage->threads[j]));
    }
  }
}
