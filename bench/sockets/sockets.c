/* Ping-pongs inside rank 0's node, with a partner that moves between rank 0's socket and another.
 */
#include "common/fail.h"
#include "core/binding.h"
#include "core/campaign.h"
#include "core/experiment.h"
#include "core/messages.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_BYTES = 1 << 20, MOST_PASSES = 200, NOBODY = -1 };
enum side { WITHIN, ACROSS, SIDE_COUNT };

static const char *const SIDE_NAMES[SIDE_COUNT] = {"within", "across"};

static const struct {
  int bytes;
  int round_trips; /* timed as one, after as many that warm the caches */
} SIZES[] = {{8, 64}, {1 << 10, 64}, {1 << 15, 16}, {LARGEST_BYTES, 2}};

struct sockets {
  int partner;
  enum side first_side;      /* ACROSS if rank 0's socket has no core for the partner */
  char *buffers[SIDE_COUNT]; /* first touched on that side, so that they lie in its memory */
  struct sz_table table;
  int passes;
};

/* A binding that the user gave is never left, so such ranks have no far core. */
static int find_partner(const struct sz_world *world) {
  const struct sz_place *own = &world->places[0];
  for (int rank = 1; rank < world->size && CPU_COUNT(&own->far_core) > 0; rank++)
    if (strcmp(world->places[rank].host, own->host) == 0)
      return rank;
  return NOBODY;
}

static bool has_two_sockets(const struct sz_run *run) {
  return sz_joins_zoo(run) && find_partner(&run->world) != NOBODY;
}

static void move_partner(const struct sz_world *world, enum side side) {
  if (world->rank != 0)
    sz_move_to(side == ACROSS ? &world->places[0].far_core : &world->places[world->rank].cores);
}

static bool takes_part(const struct sockets *sockets, int rank) {
  return sockets->partner != NOBODY && (rank == 0 || rank == sockets->partner);
}

static void open_sockets(struct sz_task *task) {
  const struct sz_world *world = &task->run->world;
  struct sockets *sockets = task->state = sz_allocate(1, sizeof *sockets);
  sockets->partner = find_partner(world);
  if (world->rank == 0)
    sz_table_open(&sockets->table, task->run->options.output, "sockets",
                  "side,size_bytes,start_s,duration_s");
  if (!takes_part(sockets, world->rank))
    return;
  if (world->places[sockets->partner].socket != world->places[0].socket)
    sockets->first_side = ACROSS;
  for (enum side side = WITHIN; side < SIDE_COUNT; side++) {
    move_partner(world, side);
    sockets->buffers[side] = memset(sz_allocate(2, LARGEST_BYTES), 'z', 2 * (size_t)LARGEST_BYTES);
  }
  move_partner(world, WITHIN);
}

static void measure_side(struct sockets *sockets, const struct sz_run *run, enum side side) {
  bool leads = run->world.rank == 0;
  char *buffer = sockets->buffers[side];
  move_partner(&run->world, side);
  for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
    double start = 0;
    for (int trip = -SIZES[i].round_trips; trip < SIZES[i].round_trips; trip++) {
      if (trip == 0)
        start = sz_now();
      sz_round_trip(buffer, buffer + LARGEST_BYTES, SIZES[i].bytes, leads ? sockets->partner : 0,
                    leads, SZ_TAG_PAYLOAD);
    }
    double duration_s = (sz_now() - start) / SIZES[i].round_trips;
    if (leads)
      fprintf(sockets->table.file, "%s,%d,%.6f,%.6e\n", SIDE_NAMES[side], SIZES[i].bytes, start,
              duration_s);
  }
}

static bool goes_on(const struct sockets *sockets, int rank, double end) {
  bool has_time = sz_now() < end && sockets->passes < MOST_PASSES;
  if (rank == 0)
    sz_send(&has_time, sizeof has_time, sockets->partner, SZ_TAG_ORDER);
  else
    sz_receive(&has_time, sizeof has_time, 0, SZ_TAG_ORDER);
  return has_time;
}

static bool take_sockets_turn(struct sz_task *task, double turn_s, double left_s) {
  (void)left_s;
  struct sockets *sockets = task->state;
  const struct sz_world *world = &task->run->world;
  if (!takes_part(sockets, world->rank))
    return false;
  sz_set_yielding(false);
  double end = sz_now() + turn_s;
  do {
    for (enum side side = sockets->first_side; side < SIDE_COUNT; side++)
      measure_side(sockets, task->run, side);
    sockets->passes++;
  } while (goes_on(sockets, world->rank, end));
  move_partner(world, WITHIN);
  if (world->rank == 0)
    sz_table_flush(&sockets->table);
  return sockets->passes < MOST_PASSES;
}

static void close_sockets(struct sz_task *task) {
  struct sockets *sockets = task->state;
  if (task->run->world.rank == 0)
    sz_table_finish(&sockets->table, &task->metadata, "Samples");
  for (enum side side = WITHIN; side < SIDE_COUNT; side++)
    free(sockets->buffers[side]);
  free(sockets);
}

const struct sz_experiment SZ_SOCKETS = {
    .name = "sockets",
    .weight = 0.2,
    .open = open_sockets,
    .take_turn = take_sockets_turn,
    .close = close_sockets,
    .joins = has_two_sockets,
};
