/* collectives [SEED [ROUNDS [ONLY [EXCEPT]]]]: calls each collective ROUNDS times, in ways drawn
 * from SEED, and checks every word of every buffer. ONLY and EXCEPT are regular expressions for a
 * trial's kind, such as "ireduce,strided,strided,in-place,non-commutative". Each trial is printed
 * before it runs, so the last line tells where a crash or a deadlock was. Only a sound run ends
 * with "all N trials right". */
#include <mpi.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum { UNTOUCHED = 0x5a5a5a5a, GUARD_WORDS = 8, MOST_WORDS_MOVED = 1000000 };

static const int ITEMS[] = {0, 1, 2, 7, 64, 1001, 20011, 140001};

static unsigned mix(unsigned seed, int number) {
  unsigned bits = (seed ^ (unsigned)number) * 2654435761U + 1;
  return (bits ^ bits >> 15) * 2246822519U ^ bits >> 7;
}

static int draw(unsigned *state, int choices) {
  *state = mix(*state, 1);
  return (int)(*state >> 8) % choices;
}

/* An item is one or two words, `stride` apart, and is `elements` of the type. */
struct layout {
  const char *name;
  int words, stride, extent_words, elements;
  MPI_Datatype type;
};

enum { WORD, TWO_WORDS, CONTIGUOUS, STRIDED };
static struct layout layouts[] = {{"word", 1, 1, 1, 1, 0},
                                  {"two-words", 2, 1, 2, 2, 0},
                                  {"contiguous", 2, 1, 2, 1, 0},
                                  {"strided", 2, 2, 3, 1, 0}};

static unsigned add(unsigned left, unsigned right) { return left + right; }

/* A word stands for the map x -> a x + b modulo 2^16, with a odd. Maps do not commute. */
static unsigned compose(unsigned left, unsigned right) {
  unsigned factor = left >> 16 | 1;
  return factor * (right >> 16 | 1) << 16 | ((factor * right + left) & 0xffff);
}

static void apply(unsigned (*combine)(unsigned, unsigned), const unsigned *left, unsigned *right,
                  int count, MPI_Datatype type) {
  MPI_Aint start = 0, extent = 0;
  MPI_Type_get_extent(type, &start, &extent);
  long extent_words = (long)extent / (long)sizeof *left;
  for (long word = 0; word < count * extent_words; word++)
    if (extent_words != layouts[STRIDED].extent_words || word % extent_words != 1)
      right[word] = combine(left[word], right[word]);
}

static void add_all(void *left, void *right, int *count, MPI_Datatype *type) {
  apply(add, left, right, *count, *type);
}

static void compose_all(void *left, void *right, int *count, MPI_Datatype *type) {
  apply(compose, left, right, *count, *type);
}

enum { SUM, OWN_SUM, NON_COMMUTATIVE };
static struct reduction {
  const char *name;
  unsigned (*combine)(unsigned, unsigned);
  MPI_Op op;
} reductions[] = {{"sum", add, 0}, {"own-sum", add, 0}, {"non-commutative", compose, 0}};

/* What a collective does with its data. */
enum {
  FROM_ROOT = 1 << 0,
  TO_ROOT = 1 << 1,
  SENDS_EACH = 1 << 2,    /* a block for each rank */
  RECEIVES_EACH = 1 << 3, /* a block from each rank */
  VARIES = 1 << 4,        /* each block has its own count */
  MIXES_TYPES = 1 << 5,   /* and its own type */
  REDUCES = 1 << 6,
  UP_TO_SELF = 1 << 7,
  BELOW_SELF = 1 << 8,
  ONE_BUFFER = 1 << 9,
  NO_DATA = 1 << 10,
  EXCHANGES = SENDS_EACH | RECEIVES_EACH
};

struct trial {
  unsigned seed;
  int shape, rank, size, root, items, sent_layout, received_layout;
  bool is_in_place, is_nonblocking;
  const struct reduction *reduction;
  MPI_Comm comm;
  char kind[96];
};

static bool has(const struct trial *trial, int shape) { return (trial->shape & shape) != 0; }

/* One side's arguments, as each form of collective takes them. */
struct buffer {
  unsigned *words;
  void *argument;
  int length, count, *counts, *starts, *byte_starts, *items, *layouts;
  MPI_Datatype type, *types;
};

#define COLLECTIVE(name, blocking, nonblocking, ...)                                               \
  static void name(const struct trial *trial, const struct buffer *out, const struct buffer *in) { \
    MPI_Request request = MPI_REQUEST_NULL;                                                        \
    (void)out;                                                                                     \
    if (trial->is_nonblocking)                                                                     \
      nonblocking(__VA_ARGS__, trial->comm, &request);                                             \
    else                                                                                           \
      blocking(__VA_ARGS__, trial->comm);                                                          \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                                                         \
  }
#define EVEN(side) (side)->argument, (side)->count, (side)->type
#define UNEVEN(side) (side)->argument, (side)->counts, (side)->starts, (side)->type
#define MIXED(side) (side)->argument, (side)->counts, (side)->byte_starts, (side)->types
#define REDUCED(counts)                                                                            \
  out->argument, in->argument, counts, layouts[trial->sent_layout].type, trial->reduction->op

COLLECTIVE(bcast, MPI_Bcast, MPI_Ibcast, EVEN(in), trial->root)
COLLECTIVE(gather, MPI_Gather, MPI_Igather, EVEN(out), EVEN(in), trial->root)
COLLECTIVE(gatherv, MPI_Gatherv, MPI_Igatherv, EVEN(out), UNEVEN(in), trial->root)
COLLECTIVE(scatter, MPI_Scatter, MPI_Iscatter, EVEN(out), EVEN(in), trial->root)
COLLECTIVE(scatterv, MPI_Scatterv, MPI_Iscatterv, UNEVEN(out), EVEN(in), trial->root)
COLLECTIVE(allgather, MPI_Allgather, MPI_Iallgather, EVEN(out), EVEN(in))
COLLECTIVE(allgatherv, MPI_Allgatherv, MPI_Iallgatherv, EVEN(out), UNEVEN(in))
COLLECTIVE(alltoall, MPI_Alltoall, MPI_Ialltoall, EVEN(out), EVEN(in))
COLLECTIVE(alltoallv, MPI_Alltoallv, MPI_Ialltoallv, UNEVEN(out), UNEVEN(in))
COLLECTIVE(alltoallw, MPI_Alltoallw, MPI_Ialltoallw, MIXED(out), MIXED(in))
COLLECTIVE(reduce, MPI_Reduce, MPI_Ireduce, REDUCED(trial->items), trial->root)
COLLECTIVE(allreduce, MPI_Allreduce, MPI_Iallreduce, REDUCED(trial->items))
COLLECTIVE(reduce_scatter, MPI_Reduce_scatter, MPI_Ireduce_scatter, REDUCED(out->counts))
COLLECTIVE(reduce_scatter_block, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
           REDUCED(trial->items))
COLLECTIVE(scan, MPI_Scan, MPI_Iscan, REDUCED(trial->items))
COLLECTIVE(exscan, MPI_Exscan, MPI_Iexscan, REDUCED(trial->items))

static const struct operation {
  const char *name;
  int shape;
  void (*call)(const struct trial *, const struct buffer *, const struct buffer *);
} OPERATIONS[] = {{"barrier", NO_DATA, NULL},
                  {"bcast", FROM_ROOT | ONE_BUFFER, bcast},
                  {"gather", TO_ROOT | RECEIVES_EACH, gather},
                  {"gatherv", TO_ROOT | RECEIVES_EACH | VARIES, gatherv},
                  {"scatter", FROM_ROOT | SENDS_EACH, scatter},
                  {"scatterv", FROM_ROOT | SENDS_EACH | VARIES, scatterv},
                  {"allgather", RECEIVES_EACH, allgather},
                  {"allgatherv", RECEIVES_EACH | VARIES, allgatherv},
                  {"alltoall", EXCHANGES, alltoall},
                  {"alltoallv", EXCHANGES | VARIES, alltoallv},
                  {"alltoallw", EXCHANGES | VARIES | MIXES_TYPES, alltoallw},
                  {"reduce", REDUCES | TO_ROOT, reduce},
                  {"allreduce", REDUCES, allreduce},
                  {"reduce_scatter", REDUCES | SENDS_EACH | VARIES, reduce_scatter},
                  {"reduce_scatter_block", REDUCES | SENDS_EACH, reduce_scatter_block},
                  {"scan", REDUCES | UP_TO_SELF, scan},
                  {"exscan", REDUCES | BELOW_SELF, exscan}};

/* The same both ways, as an exchange in place needs. A quarter of uneven blocks are empty. */
static int items_between(const struct trial *trial, int from, int to) {
  int pair = (has(trial, RECEIVES_EACH) ? from : 0) + (has(trial, SENDS_EACH) ? to : 0);
  unsigned state = mix(trial->seed, pair);
  if (!has(trial, VARIES))
    return trial->items;
  return draw(&state, 4) ? trial->items - draw(&state, trial->items / 2 + 1) : 0;
}

/* Uneven blocks lie in reverse order and with gaps, unless they are reduced. */
static struct buffer new_buffer(const struct trial *trial, bool is_sent) {
  int blocks = has(trial, is_sent ? SENDS_EACH : RECEIVES_EACH) ? trial->size : 1;
  int layout = is_sent ? trial->sent_layout : trial->received_layout;
  bool is_scattered = blocks > 1 && has(trial, VARIES) && !has(trial, REDUCES);
  struct buffer buffer = {.type = layouts[layout].type};
  int **arrays[] = {&buffer.counts, &buffer.starts, &buffer.byte_starts, &buffer.items,
                    &buffer.layouts};
  for (int i = 0; i < LENGTH(arrays); i++)
    *arrays[i] = calloc((size_t)blocks, sizeof(int));
  buffer.types = calloc((size_t)blocks, sizeof(MPI_Datatype));
  for (int i = 0; i < blocks; i++) {
    int peer = is_scattered ? blocks - 1 - i : i;
    bool is_mixed = has(trial, MIXES_TYPES) && layout != WORD;
    buffer.layouts[peer] = is_mixed ? TWO_WORDS + (layout + peer) % 3 : layout;
    const struct layout *own = &layouts[buffer.layouts[peer]];
    buffer.length += is_scattered ? own->extent_words : 0;
    buffer.items[peer] =
        is_sent ? items_between(trial, trial->rank, peer) : items_between(trial, peer, trial->rank);
    buffer.counts[peer] = buffer.count = buffer.items[peer] * own->elements;
    buffer.starts[peer] = buffer.length / own->extent_words * own->elements;
    buffer.byte_starts[peer] = buffer.length * (int)sizeof(unsigned);
    buffer.types[peer] = own->type;
    buffer.length += buffer.items[peer] * own->extent_words;
  }
  size_t bytes = (size_t)(buffer.length + GUARD_WORDS) * sizeof(unsigned);
  buffer.argument = buffer.words = memset(malloc(bytes), UNTOUCHED & 0xff, bytes);
  return buffer;
}

static void free_buffer(struct buffer *buffer) {
  void *parts[] = {buffer->words, buffer->counts,  buffer->starts, buffer->byte_starts,
                   buffer->items, buffer->layouts, buffer->types};
  for (int i = 0; i < LENGTH(parts); i++)
    free(parts[i]);
}

/* Fills a block with what ranks `first` to `last` send to rank `to`, reduced in that order. Values
 * repeat with a prime period, so that a long reduction is cheap to work out. */
static void fill(const struct trial *trial, struct buffer *buffer, int block, int first, int last,
                 int to) {
  enum { PERIOD = 251 };
  const struct layout *layout = &layouts[buffer->layouts[block]];
  unsigned *words = buffer->words + buffer->byte_starts[block] / (int)sizeof *words;
  unsigned seed = mix(trial->seed, has(trial, SENDS_EACH) ? to : 0), values[PERIOD];
  for (int i = 0; i < buffer->items[block] * layout->words; i++) {
    if (i < PERIOD) {
      values[i] = mix(mix(seed, first), i);
      for (int from = first + 1; from <= last; from++)
        values[i] = trial->reduction->combine(values[i], mix(mix(seed, from), i));
    }
    int item = i / layout->words, part = i % layout->words;
    words[item * layout->extent_words + part * layout->stride] = values[i % PERIOD];
  }
}

static struct buffer sent_buffer(const struct trial *trial) {
  struct buffer buffer = new_buffer(trial, true);
  for (int to = 0; to < (has(trial, SENDS_EACH) ? trial->size : 1); to++)
    fill(trial, &buffer, to, trial->rank, trial->rank, to);
  return buffer;
}

static struct buffer expected_buffer(const struct trial *trial) {
  struct buffer buffer = new_buffer(trial, false);
  int rank = trial->rank, last = has(trial, UP_TO_SELF) ? rank : trial->size - 1;
  if (has(trial, REDUCES))
    fill(trial, &buffer, 0, 0, has(trial, BELOW_SELF) ? rank - 1 : last, rank);
  else if (has(trial, FROM_ROOT))
    fill(trial, &buffer, 0, trial->root, trial->root, rank);
  else
    for (int from = 0; from < trial->size; from++)
      fill(trial, &buffer, from, from, from, rank);
  return buffer;
}

/* Moves a rank's own data to where MPI_IN_PLACE wants it, and voids the arguments that it ends. */
static void put_in_place(const struct trial *trial, struct buffer *out, struct buffer *in) {
  int rank = trial->rank;
  struct buffer *unused = has(trial, FROM_ROOT) ? in : out;
  if (has(trial, REDUCES))
    in->argument = out->words;
  for (int peer = 0; has(trial, RECEIVES_EACH) && peer < trial->size; peer++)
    if (peer == rank || has(trial, SENDS_EACH))
      fill(trial, in, peer, rank, rank, peer);
  unused->argument = MPI_IN_PLACE;
  unused->count = 0;
  unused->type = MPI_DATATYPE_NULL;
}

static bool holds(const void *words, const struct buffer *expected, int guard_words) {
  return !memcmp(words, expected->words, (size_t)(expected->length + guard_words) * sizeof(int));
}

/* Returns what went wrong on this rank, or NULL. */
static const char *try_data(const struct operation *operation, const struct trial *trial) {
  bool is_root = trial->rank == trial->root;
  bool is_in_place = trial->is_in_place && (is_root || !has(trial, FROM_ROOT | TO_ROOT));
  bool is_reused = is_in_place && has(trial, REDUCES);
  struct buffer out = sent_buffer(trial), original = sent_buffer(trial);
  struct buffer in = new_buffer(trial, false), expected = expected_buffer(trial);
  if (has(trial, ONE_BUFFER) && is_root)
    fill(trial, &in, 0, trial->root, trial->root, 0);
  if (is_in_place)
    put_in_place(trial, &out, &in);
  if (has(trial, FROM_ROOT) && !is_root)
    out.argument = NULL;
  if (has(trial, TO_ROOT) && !is_root)
    in.argument = NULL;
  operation->call(trial, &out, &in);
  bool has_result =
      in.argument && in.argument != MPI_IN_PLACE && !(has(trial, BELOW_SELF) && trial->rank == 0);
  const char *wrong = NULL;
  if (has_result && !holds(in.argument, &expected, is_reused ? 0 : GUARD_WORDS))
    wrong = "the result differs";
  else if (!is_reused && !holds(out.words, &original, GUARD_WORDS))
    wrong = "the sent data changed";
  struct buffer buffers[] = {out, original, in, expected};
  for (int i = 0; i < LENGTH(buffers); i++)
    free_buffer(&buffers[i]);
  return wrong;
}

/* Unlike MPI_Wtime, this clock is common to the real ranks of one machine too. */
static double now_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static const char *try_barrier(const struct trial *trial) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (trial->rank == trial->root)
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  double entered_s = now_s();
  if (trial->is_nonblocking)
    MPI_Ibarrier(trial->comm, &request);
  else
    MPI_Barrier(trial->comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  double left_s = now_s();
  MPI_Bcast(&entered_s, 1, MPI_DOUBLE, trial->root, trial->comm);
  return left_s < entered_s ? "it left before the last rank came" : NULL;
}

/* A receive from anyone stays open meanwhile, and must get none of the collective's messages. */
static const char *run_trial(const struct operation *operation, const struct trial *trial) {
  unsigned received = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_UNSIGNED, MPI_ANY_SOURCE, MPI_ANY_TAG, trial->comm, &request);
  const char *wrong = has(trial, NO_DATA) ? try_barrier(trial) : try_data(operation, trial);
  MPI_Send(&trial->seed, 1, MPI_UNSIGNED, trial->rank, 0, trial->comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return received == trial->seed ? wrong : "the program received one of its messages";
}

static struct trial draw_trial(const struct operation *operation, unsigned seed, int round,
                               MPI_Comm comm) {
  struct trial trial = {.seed = seed, .shape = operation->shape, .comm = comm};
  MPI_Comm_rank(comm, &trial.rank);
  MPI_Comm_size(comm, &trial.size);
  trial.root = draw(&seed, trial.size);
  trial.is_nonblocking = draw(&seed, 4) == 0;
  trial.is_in_place = draw(&seed, 3) == 0 && !has(&trial, ONE_BUFFER | NO_DATA);
  trial.reduction = &reductions[draw(&seed, LENGTH(reductions))];
  if (has(&trial, REDUCES)) {
    bool is_derived = trial.reduction != &reductions[SUM] && draw(&seed, 2);
    trial.sent_layout = trial.received_layout = is_derived ? CONTIGUOUS + draw(&seed, 2) : WORD;
  } else if (draw(&seed, 2)) {
    trial.sent_layout = TWO_WORDS + draw(&seed, 3);
    trial.received_layout = TWO_WORDS + draw(&seed, 3);
  }
  int most_items = MOST_WORDS_MOVED / trial.size / (has(&trial, EXCHANGES) ? trial.size : 1) + 1;
  trial.items = ITEMS[round % LENGTH(ITEMS)];
  trial.items = trial.items < most_items ? trial.items : most_items;
  snprintf(trial.kind, sizeof trial.kind, "%s%s,%s,%s,%s,%s", trial.is_nonblocking ? "i" : "",
           operation->name, layouts[trial.sent_layout].name, layouts[trial.received_layout].name,
           trial.is_in_place ? "in-place" : "apart",
           has(&trial, REDUCES) ? trial.reduction->name : "copy");
  return trial;
}

static void describe(const struct trial *trial) {
  printf("%s: %d ranks, root %d, %d items\n", trial->kind, trial->size, trial->root, trial->items);
  fflush(stdout);
}

static void create_types_and_reductions(void) {
  layouts[WORD].type = layouts[TWO_WORDS].type = MPI_UNSIGNED;
  MPI_Type_contiguous(2, MPI_UNSIGNED, &layouts[CONTIGUOUS].type);
  MPI_Type_vector(2, 1, 2, MPI_UNSIGNED, &layouts[STRIDED].type);
  MPI_Type_commit(&layouts[CONTIGUOUS].type);
  MPI_Type_commit(&layouts[STRIDED].type);
  reductions[SUM].op = MPI_SUM;
  MPI_Op_create(add_all, true, &reductions[OWN_SUM].op);
  MPI_Op_create(compose_all, false, &reductions[NON_COMMUTATIVE].op);
}

static bool matches(const char *kind, const char *pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB))
    exit(2);
  bool is_match = !regexec(&compiled, kind, 0, NULL, 0);
  regfree(&compiled);
  return is_match;
}

/* By plain messages, since the collectives are on trial. Only rank 0 gets the total. */
static int total_at_first(int own, int rank, int size) {
  if (rank > 0)
    MPI_Send(&own, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  for (int from = 1, other = 0; rank == 0 && from < size; from++, own += other)
    MPI_Recv(&other, 1, MPI_INT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return own;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  unsigned seed = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
  int rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 3 * LENGTH(ITEMS);
  int rank = 0, size = 0, trials = 0, wrongs = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  create_types_and_reductions();
  /* All ranks; the even and the odd ones, backwards; two uneven groups, shuffled. */
  MPI_Comm comms[3];
  unsigned state = mix(seed, rank);
  int group = draw(&state, 3) == 0;
  MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comms[1]);
  MPI_Comm_split(MPI_COMM_WORLD, group, draw(&state, size), &comms[2]);
  for (int i = 0; i < LENGTH(OPERATIONS); i++) {
    const struct operation *operation = &OPERATIONS[i];
    for (int round = 0; round < rounds; round++) {
      MPI_Comm comm = comms[round % LENGTH(comms)];
      struct trial trial = draw_trial(operation, mix(mix(seed, i), round), round, comm);
      if ((argc > 3 && !matches(trial.kind, argv[3])) || (argc > 4 && matches(trial.kind, argv[4])))
        continue;
      trials++;
      if (rank == 0)
        describe(&trial);
      const char *wrong = run_trial(operation, &trial);
      if (wrong) {
        wrongs++;
        printf("WRONG on rank %d, %s: ", trial.rank, wrong);
        describe(&trial);
      }
    }
  }
  wrongs = total_at_first(wrongs, rank, size);
  if (rank == 0 && wrongs == 0)
    printf("all %d trials right\n", trials);
  for (int i = 0; i < LENGTH(comms); i++)
    MPI_Comm_free(&comms[i]);
  MPI_Finalize();
  return wrongs > 0;
}
