/* replayer SLOWDOWN BYTES_PER_S, with the figures of struct sz_chains. Reads RANK.trace, and the
 * file "ranks", which has each one's node and last nanosecond. Prints
 * "replayed,RANK,KEY,COUNT,SECONDS" for the time up to MPI_Finalize (span), the part of it in MPI
 * (mpi), and each translation. */
#include "spy/replayer/replayer.h"

#include "core/fail.h"
#include "core/simulated.h"
#include "spy/recorder/table.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#if SZ_SIMULATED /* SimGrid neither stores nor copies the contents of these */
#define NEW_BUFFER(bytes) SMPI_SHARED_MALLOC(bytes)
#else
#define NEW_BUFFER(bytes) sz_allocate(bytes, 1)
#endif

enum { TAG_MASK = 0x3fffffff };

struct pending {
  struct sz_entry entry;
  MPI_Request request;
  void *memory;
};

struct communicator {
  struct sz_entry entry;
  MPI_Comm handle;
};

static struct {
  struct sz_event *events;
  struct sz_event *end;
  struct sz_buffers buffers;
  struct sz_handle_table pendings;
  struct sz_handle_table communicators;
  int64_t work_ns; /* not yet slept */
  int64_t slept_ns;
  struct sz_counter translations[SZ_TRANSLATIONS];
} play;

static void insert(struct sz_handle_table *table, void *entry, uint64_t key) {
  if (!sz_table_insert(table, entry, key))
    sz_fail("out of memory");
}

static void map_trace(int rank) {
  char *path = sz_format("%d.trace", rank);
  int file = open(path, O_RDONLY);
  struct stat about;
  if (file < 0 || fstat(file, &about) != 0)
    sz_fail("cannot read the trace of rank %d", rank);
  size_t bytes = (size_t)about.st_size;
  play.events = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (play.events == MAP_FAILED)
    sz_fail("cannot map the trace of rank %d", rank);
  play.end = play.events + bytes / sizeof *play.events;
  close(file);
  free(path);
}

/* A start learns from its end what it will receive, or that it will be cancelled. */
static void resolve_requests(int ranks) {
  struct start {
    struct sz_entry entry;
    struct sz_event *event;
  } *start = NULL;
  struct sz_handle_table starts = {0};
  for (struct sz_event *event = play.events; event < play.end; event++) {
    if (event->call >= SZ_CALL_COUNT || event->action > SZ_FREE || event->peer < SZ_NO_PEER ||
        event->peer >= ranks)
      sz_fail("a trace is garbled");
    if (!event->request)
      continue;
    if (!(start = sz_table_remove(&starts, event->request))) {
      start = sz_allocate(1, sizeof *start);
      start->event = event;
      insert(&starts, start, event->request);
      continue;
    }
    if (event->action == SZ_RECEIVE) {
      start->event->peer = event->peer;
      start->event->tag = event->tag;
      start->event->bytes = event->bytes;
    }
    if (event->action == SZ_CANCELLED)
      start->event->peer = SZ_NO_PEER;
    free(start);
  }
  free(starts.buckets);
}

static void allocate_buffers(int ranks) {
  int64_t room = 1;
  for (const struct sz_event *event = play.events; event < play.end; event++) {
    int64_t bytes = event->action == SZ_POLLS ? 0 : event->bytes;
    if (event->action == SZ_COLLECTIVE)
      bytes = sz_collective_room(event, play.end, ranks);
    room = bytes > room ? bytes : room;
  }
  play.buffers = (struct sz_buffers){NEW_BUFFER((size_t)room), NEW_BUFFER((size_t)room)};
}

static void translated(enum sz_translation translation, int64_t count, int64_t time_ns) {
  play.translations[translation].count += count;
  play.translations[translation].time_ns += time_ns;
}

static void keep_duration(const struct sz_event *event) {
  play.work_ns += event->end_ns - event->start_ns;
  translated(SZ_KEPT_DURATION, 1, event->end_ns - event->start_ns);
}

/* Sleeping keeps the traced time whatever the platform says of its hosts' speed. */
static void do_work(void) {
  if (play.work_ns <= 0)
    return;
  struct timespec length = {play.work_ns / 1000000000, play.work_ns % 1000000000};
  nanosleep(&length, NULL);
  play.slept_ns += play.work_ns;
  play.work_ns = 0;
}

/* All messages travel in the world, each communicator's under tags of its own. */
static int tag_of(const struct sz_event *event) {
  return (int)((sz_hash(event->communicator) + (uint32_t)event->tag) & TAG_MASK);
}

static struct pending *new_pending(const struct sz_event *event) {
  struct pending *pending = sz_allocate(1, sizeof *pending);
  insert(&play.pendings, pending, event->request);
  return pending;
}

static void finish(const struct sz_event *event) {
  struct pending *pending = sz_table_remove(&play.pendings, event->request);
  if (!pending)
    return;
  do_work();
  if (event->action == SZ_RELEASED)
    MPI_Request_free(&pending->request);
  else
    MPI_Wait(&pending->request, MPI_STATUS_IGNORE);
  free(pending->memory);
  free(pending);
}

static bool is_exchange(const struct sz_event *event) {
  return event + 1 < play.end && event->action == SZ_SEND && event[1].action == SZ_RECEIVE &&
         event[1].flags & SZ_SAME_CALL;
}

static void play_send(const struct sz_event *event) {
  char *data = play.buffers.out;
  int count = sz_count_of(event->bytes);
  int tag = tag_of(event);
  MPI_Request request;
  do_work();
  if (is_exchange(event)) {
    MPI_Sendrecv(data, count, MPI_BYTE, event->peer, tag, play.buffers.in,
                 sz_count_of(event[1].bytes), MPI_BYTE, event[1].peer, tag_of(event + 1),
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (event->flags & SZ_BUFFERED) {
    MPI_Isend(data, count, MPI_BYTE, event->peer, tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    translated(SZ_BUFFERED_AS_STARTED, 1, 0);
  } else if (event->request) {
    (event->flags & SZ_SYNCHRONOUS ? MPI_Issend : MPI_Isend)(
        data, count, MPI_BYTE, event->peer, tag, MPI_COMM_WORLD, &new_pending(event)->request);
  } else {
    (event->flags & SZ_SYNCHRONOUS ? MPI_Ssend : MPI_Send)(data, count, MPI_BYTE, event->peer, tag,
                                                           MPI_COMM_WORLD);
  }
}

static void play_receive(const struct sz_event *event) {
  int count = sz_count_of(event->bytes);
  do_work();
  translated(SZ_FIXED_SOURCE, (event->flags & SZ_ANY_SOURCE) != 0, 0);
  if (event->request)
    MPI_Irecv(play.buffers.in, count, MPI_BYTE, event->peer, tag_of(event), MPI_COMM_WORLD,
              &new_pending(event)->request);
  else if (!(event->flags & SZ_SAME_CALL)) /* else it was played with its send */
    MPI_Recv(play.buffers.in, count, MPI_BYTE, event->peer, tag_of(event), MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
}

static void add_communicator(uint32_t number, MPI_Comm handle) {
  struct communicator *made = sz_allocate(1, sizeof *made);
  made->handle = handle;
  insert(&play.communicators, made, number);
}

static void create_communicator(const struct sz_event *event) {
  int count = 0;
  while (event + count + 1 < play.end && event[count + 1].action == SZ_MEMBER)
    if (event[++count].peer == SZ_NO_PEER)
      return;
  int *members = sz_allocate((size_t)count, sizeof *members);
  for (int i = 0; i < count; i++)
    members[i] = event[i + 1].peer;
  MPI_Group world;
  MPI_Group group;
  MPI_Comm handle;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, count, members, &group);
  do_work();
  /* In SimGrid this involves only the group; MPI_Comm_create_group is not implemented. */
  MPI_Comm_create(MPI_COMM_WORLD, group, &handle);
  MPI_Barrier(handle);
  add_communicator(event->communicator, handle);
  translated(SZ_CREATION_AS_BARRIER, 1, 0);
  MPI_Group_free(&group);
  MPI_Group_free(&world);
  free(members);
}

static void free_communicator(const struct sz_event *event) {
  struct communicator *known = sz_table_remove(&play.communicators, event->communicator);
  if (known)
    MPI_Comm_free(&known->handle);
  free(known);
}

static void play_collective(const struct sz_event *event) {
  const struct communicator *known = sz_table_find(&play.communicators, event->communicator);
  if (!known) {
    keep_duration(event);
    return;
  }
  /* Real libraries return at once; SimGrid's copies of Open MPI's algorithms divide by zero. */
  if (event->bytes == 0 && event->tag != SZ_BARRIER && event->tag < SZ_GATHERV)
    return;
  struct pending *pending = event->request ? new_pending(event) : NULL;
  do_work();
  void *memory = sz_play_collective(event, play.end, known->handle, play.buffers,
                                    pending ? &pending->request : NULL);
  if (pending)
    pending->memory = memory;
  else
    free(memory);
}

/* The time between the polls is the program's own in either case. */
static void play_polls(const struct sz_event *event) {
  bool ends_wait = event->flags & SZ_ENDS_WAIT;
  play.work_ns += event->end_ns - event->start_ns - (ends_wait ? event->bytes : 0);
  translated(ends_wait ? SZ_POLLS_AS_WAIT : SZ_POLLS_AS_WORK, event->tag, event->bytes);
}

static void play_event(const struct sz_event *event) {
  switch (event->action) {
  case SZ_SEND:
  case SZ_POST_RECEIVE:
    if (event->peer == SZ_NO_PEER)
      translated(SZ_CANCEL_DROPPED, 1, 0);
    else
      (event->action == SZ_SEND ? play_send : play_receive)(event);
    break;
  case SZ_RECEIVE:
    (event->request ? finish : play_receive)(event);
    break;
  case SZ_SEND_DONE:
  case SZ_COLLECTIVE_DONE:
  case SZ_RELEASED:
    finish(event);
    break;
  case SZ_COLLECTIVE:
    play_collective(event);
    break;
  case SZ_POLLS:
    play_polls(event);
    break;
  case SZ_PROBE:
    translated(SZ_PROBE_DROPPED, 1, event->end_ns - event->start_ns);
    break;
  case SZ_CREATE:
    create_communicator(event);
    break;
  case SZ_FREE:
    free_communicator(event);
    break;
  case SZ_OTHER:
    if (SZ_CALLS[event->call].kind == SZ_KIND_UNKNOWN ||
        SZ_CALLS[event->call].kind == SZ_KIND_COLLECTIVE)
      keep_duration(event);
    break;
  default:
    break;
  }
}

static void print_results(int rank, double span_s) {
  static const char *const keys[SZ_TRANSLATIONS] = {"any-source", "polls-waiting", "polls-working",
                                                    "probe",      "cancel",        "buffered",
                                                    "creation",   "kept",          "chained"};
  printf("replayed,%d,span,1,%.9f\n", rank, span_s);
  printf("replayed,%d,mpi,1,%.9f\n", rank, span_s - (double)play.slept_ns * 1e-9);
  for (int i = 0; i < SZ_TRANSLATIONS; i++)
    printf("replayed,%d,%s,%lld,%.9f\n", rank, keys[i], (long long)play.translations[i].count,
           (double)play.translations[i].time_ns * 1e-9);
}

/* Fills `nodes`, and returns when this rank called MPI_Finalize. */
static int64_t read_ranks(int rank, int ranks, int *nodes) {
  FILE *file = fopen("ranks", "r");
  int64_t final_ns = 0;
  for (int i = 0; i < ranks; i++) {
    char line[64];
    char *rest = NULL;
    if (!file || !fgets(line, sizeof line, file))
      sz_fail("cannot read the list of ranks");
    nodes[i] = (int)strtol(line, &rest, 10);
    final_ns = i == rank ? strtoll(rest, NULL, 10) : final_ns;
  }
  if (file)
    fclose(file);
  return final_ns;
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  map_trace(rank);
  resolve_requests(ranks);
  if (argc != 3)
    sz_fail("expected: replayer SLOWDOWN BYTES_PER_S");
  int *nodes = sz_allocate((size_t)ranks, sizeof *nodes);
  int64_t final_ns = read_ranks(rank, ranks, nodes);
  struct sz_chains chains = {strtod(argv[1], NULL), strtod(argv[2], NULL), nodes, rank};
  translated(SZ_CHAIN_SLOWED, sz_slow_chains(play.events, play.end, &chains), 0);
  free(nodes);
  allocate_buffers(ranks);
  add_communicator(SZ_WORLD_COMMUNICATOR, MPI_COMM_WORLD);
  add_communicator(SZ_SELF_COMMUNICATOR, MPI_COMM_SELF);
  double start_s = MPI_Wtime();
  int64_t reached_ns = 0;
  for (const struct sz_event *event = play.events; event < play.end; event++) {
    if (event > play.events && event->thread != event[-1].thread && event->start_ns < reached_ns)
      sz_fail("threads of rank %d were in MPI at the same time, and SimGrid gives a rank only one",
              rank);
    if (event->start_ns > reached_ns)
      play.work_ns += event->start_ns - reached_ns;
    reached_ns = event->end_ns;
    play_event(event);
  }
  play.work_ns += final_ns - reached_ns;
  do_work();
  print_results(rank, MPI_Wtime() - start_s);
  MPI_Finalize();
  return 0;
}
