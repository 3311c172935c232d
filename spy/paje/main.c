/* paje RECORDS MOST_EVENTS FILE: writes a log's trace as Paje, with a container for each rank and
 * thread, a state for each call and a link for each message. Of a longer trace it writes the start,
 * and prints the second at which that ends. */
#include "spy/replayer/trace.h"
#include "spy/watcher/log.h"
#include "spy/watcher/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum code { CREATE = 5, DESTROY, PUSH, POP, START_LINK, END_LINK };
enum { POLLING = SZ_CALL_COUNT };

static const char HEADER[] =
    "%EventDef PajeDefineContainerType 1\n% Alias string\n% Type string\n% Name string\n"
    "%EndEventDef\n"
    "%EventDef PajeDefineStateType 2\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineLinkType 3\n% Alias string\n% Type string\n% StartContainerType string\n"
    "% EndContainerType string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineEntityValue 4\n% Alias string\n% Type string\n% Name string\n"
    "% Color color\n%EndEventDef\n"
    "%EventDef PajeCreateContainer 5\n% Time date\n% Alias string\n% Type string\n"
    "% Container string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDestroyContainer 6\n% Time date\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajePushState 7\n% Time date\n% Type string\n% Container string\n% Value string\n"
    "% Size double\n%EndEventDef\n"
    "%EventDef PajePopState 8\n% Time date\n% Type string\n% Container string\n%EndEventDef\n"
    "%EventDef PajeStartLink 9\n% Time date\n% Type string\n% Container string\n% Value string\n"
    "% StartContainer string\n% Key string\n% Size double\n%EndEventDef\n"
    "%EventDef PajeEndLink 10\n% Time date\n% Type string\n% Container string\n% Value string\n"
    "% EndContainer string\n% Key string\n%EndEventDef\n"
    "1 C 0 Rank\n2 S C State\n3 L 0 C C Message\n";

static const char *const COLOURS[] = {"0.90 0.62 0.00", "0.34 0.71 0.91", "0.00 0.62 0.45",
                                      "0.94 0.89 0.26", "0.00 0.45 0.70", "0.84 0.37 0.00",
                                      "0.80 0.47 0.65"};

struct line {
  int64_t time_ns, bytes;
  uint32_t order; /* among lines of one time */
  uint32_t container, link;
  uint16_t code, value;
};

/* One end of a message. Those of a channel match in the order in which they were posted. */
struct end {
  struct channel {
    int32_t source, destination, tag;
    uint32_t communicator;
  } channel;
  struct line line;
};

#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    uint32_t count, room;                                                                          \
  }

#define ADD(list, ...)                                                                             \
  do {                                                                                             \
    if ((list).count == (list).room)                                                               \
      (list).items =                                                                               \
          sz_resize((list).items, (list).room += (list).room + 1, sizeof *(list).items);           \
    (list).items[(list).count] = __VA_ARGS__;                                                      \
    (list).count++;                                                                                \
  } while (0)

static LIST(struct line) lines;
static LIST(struct end) sends, receives;
static bool is_used[POLLING + 1];

static void add_line(struct line line) {
  line.order = lines.count;
  ADD(lines, line);
}

static bool moves_data(const struct sz_event *event) {
  return event->action == SZ_EVENT_SEND || event->action == SZ_EVENT_RECEIVE ||
         event->action == SZ_EVENT_COLLECTIVE ||
         (event->action >= SZ_EVENT_PUT && event->action < SZ_EVENT_WIN_CREATE);
}

static void add_message_end(struct sz_trace *trace, const struct sz_event *event, int rank,
                            struct line line) {
  const struct sz_event *end = event->request ? sz_trace_end_of(trace, event) : event;
  line.bytes = event->bytes;
  if (event->action == SZ_EVENT_SEND && !(end && end->action == SZ_EVENT_CANCELLED)) {
    line.time_ns += event->start_ns;
    line.order = sends.count;
    ADD(sends, (struct end){{rank, event->peer, event->tag, event->communicator}, line});
  } else if (end && end->action == SZ_EVENT_RECEIVE) {
    line.time_ns += end->end_ns;
    line.order = receives.count;
    line.container += (uint32_t)end->thread - event->thread;
    ADD(receives, (struct end){{end->peer, rank, end->tag, end->communicator}, line});
  }
}

/* A container is in one state at a time, though the clocks of two cores may differ. */
static void add_rank(struct sz_trace *trace, int rank, int64_t offset_ns) {
  int64_t free_from_ns[SZ_MOST_THREADS] = {0};
  bool has_container[SZ_MOST_THREADS] = {false};
  uint32_t push = 0;
  for (const struct sz_event *event; (event = sz_trace_next(trace));) {
    uint16_t thread = event->thread % SZ_MOST_THREADS;
    struct line line = {.container = (uint32_t)rank * SZ_MOST_THREADS + thread,
                        .value = event->action == SZ_EVENT_POLLS ? POLLING : event->call};
    if (!has_container[thread])
      add_line((struct line){.code = CREATE, .container = line.container});
    if (!(event->flags & SZ_FLAG_SAME_CALL) || !has_container[thread]) {
      int64_t *now_ns = &free_from_ns[thread];
      push = lines.count;
      for (line.code = PUSH; line.code <= POP; line.code++) {
        int64_t time_ns = offset_ns + (line.code == PUSH ? event->start_ns : event->end_ns);
        line.time_ns = *now_ns = time_ns > *now_ns ? time_ns : *now_ns;
        add_line(line);
      }
    }
    has_container[thread] = is_used[line.value] = true;
    lines.items[push].bytes += moves_data(event) ? event->bytes : 0;
    line.time_ns = offset_ns;
    if (event->action == SZ_EVENT_SEND || event->action == SZ_EVENT_POST_RECEIVE ||
        (event->action == SZ_EVENT_RECEIVE && !event->request))
      add_message_end(trace, event, rank, line);
  }
}

static int by_channel(const void *left, const void *right) {
  const struct end *a = left, *b = right;
  int by_names = memcmp(&a->channel, &b->channel, sizeof a->channel);
  return by_names ? by_names : a->line.order < b->line.order ? -1 : 1;
}

static int by_time(const void *left, const void *right) {
  const struct line *a = left, *b = right;
  return (a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->order < b->order) ? -1 : 1;
}

static void add_links(void) {
  if (!sends.count || !receives.count)
    return;
  qsort(sends.items, sends.count, sizeof *sends.items, by_channel);
  qsort(receives.items, receives.count, sizeof *receives.items, by_channel);
  for (uint32_t sent = 0, received = 0; sent < sends.count && received < receives.count;) {
    struct end from = sends.items[sent], to = receives.items[received];
    int by_names = memcmp(&from.channel, &to.channel, sizeof from.channel);
    sent += by_names <= 0;
    received += by_names >= 0;
    if (by_names)
      continue;
    from.line.code = START_LINK;
    to.line.code = END_LINK;
    from.line.link = to.line.link = sent;
    to.line.value = from.line.value;
    add_line(from.line);
    add_line(to.line);
  }
}

static void print_line(FILE *file, const struct line *line) {
  fprintf(file, "%d %" PRId64 ".%09" PRId64, line->code, line->time_ns / 1000000000,
          line->time_ns % 1000000000);
  uint32_t rank = line->container / SZ_MOST_THREADS, thread = line->container % SZ_MOST_THREADS;
  if (line->code == CREATE)
    fprintf(file, thread ? " c%u C 0 rank-%u-thread-%u\n" : " c%u C 0 rank-%u\n", line->container,
            rank, thread);
  else if (line->code == PUSH)
    fprintf(file, " S c%u s%d %" PRId64 "\n", line->container, line->value, line->bytes);
  else if (line->code <= POP)
    fprintf(file, line->code == POP ? " S c%u\n" : " C c%u\n", line->container);
  else
    fprintf(file, line->code == START_LINK ? " L 0 %s c%u %u %" PRId64 "\n" : " L 0 %s c%u %u\n",
            SZ_CALLS[line->value].name, line->container, line->link, line->bytes);
}

static void print_paje(FILE *file) {
  fputs(HEADER, file);
  for (size_t value = 0, count = 0; value <= POLLING; value++)
    if (is_used[value])
      fprintf(file, "4 s%zu S %s \"%s\"\n", value,
              value == POLLING ? "polling" : SZ_CALLS[value].name,
              COLOURS[count++ % (sizeof COLOURS / sizeof *COLOURS)]);
  for (uint32_t i = 0; i < lines.count; i++)
    print_line(file, &lines.items[i]);
  for (uint32_t i = 0; i < lines.count; i++)
    if (lines.items[i].code == CREATE)
      print_line(file, &(struct line){.code = DESTROY,
                                      .time_ns = lines.items[lines.count - 1].time_ns,
                                      .container = lines.items[i].container});
}

static int64_t offset_of(const struct sz_log *log, int index) {
  return log->logged[index].record->origin_epoch_ns - log->origin_epoch_ns;
}

/* The moment at which the first rank has had its share of the events. */
static int64_t find_end_ns(const struct sz_log *log, const struct sz_trace *traces, int64_t most) {
  int64_t total = 0, until_ns = INT64_MAX, share = most / log->logged_count;
  for (int i = 0; i < log->logged_count; i++) {
    total += traces[i].end - traces[i].events;
    if (traces[i].end - traces[i].events > share &&
        traces[i].events[share].end_ns + offset_of(log, i) < until_ns)
      until_ns = traces[i].events[share].end_ns + offset_of(log, i);
  }
  return total > most ? until_ns : INT64_MAX;
}

int main(int argc, char **argv) {
  sz_failure.program = "smpi-zoo spy";
  if (argc != 4)
    sz_fail("usage: paje RECORDS MOST_EVENTS FILE");
  struct sz_log log = sz_log_read(argv[1]);
  struct sz_trace *traces = sz_allocate((size_t)log.logged_count + 1, sizeof *traces);
  for (int i = 0; i < log.logged_count; i++)
    traces[i] = sz_trace_map(sz_trace_path(&log.logged[i]), log.logged[i].record->events);
  int64_t until_ns = find_end_ns(&log, traces, strtoll(argv[2], NULL, 10));
  for (int i = 0; i < log.logged_count; i++) {
    const struct sz_event *end = traces[i].events;
    while (end < traces[i].end && end->end_ns + offset_of(&log, i) < until_ns)
      end++;
    traces[i].end = end;
    sz_trace_survey(&traces[i], log.world_size);
    add_rank(&traces[i], log.ranks[i]->process.rank, offset_of(&log, i));
  }
  free(traces);
  add_links();
  if (lines.count)
    qsort(lines.items, lines.count, sizeof *lines.items, by_time);
  FILE *file = fopen(argv[3], "we");
  if (file)
    print_paje(file);
  if (!file || ferror(file) || fclose(file) != 0)
    sz_fail("%s", strerror(errno));
  if (until_ns < INT64_MAX)
    printf("%.9f\n", (double)until_ns * 1e-9);
  return 0;
}
