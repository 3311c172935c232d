#include "speed/speed.h"

#include "common/fail.h"
#include "common/processor_name.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/messages.h"
#include "speed/kernel.h"

#include <stdlib.h>

enum { TIMINGS_PER_TURN = 16, MOST_TURNS = 200 };

struct speed {
  struct sz_table table;
  int turns;
};

static void open_speed(struct sz_task *task) {
  const struct sz_world *world = &task->run->world;
  if (world->rank != 0)
    return;
  struct speed *speed = task->state = sz_allocate(1, sizeof *speed);
  sz_table_open(&speed->table, task->run->options.output, "speed", SZ_SPEED_HEADER);
  sz_metadata_set(&task->metadata, "Processor", "%s", sz_processor_name().text);
  if (!SZ_SIMULATED)
    sz_metadata_set(&task->metadata, "Cores-Per-Node", "%d", world->places[0].hardware.cores);
}

/* The kernel runs for the whole turn, so that the last timings see a warm core. */
static bool take_speed_turn(struct sz_task *task, double turn_s, double left_s) {
  (void)left_s;
  int rank = task->run->world.rank;
  if (SZ_SIMULATED)
    return false; /* it would time the simulating machine */
  if (rank > 1) {
    sz_sleep(turn_s);
    return true;
  }
  for (double end = sz_now() + turn_s; sz_now() < end;)
    sz_kernel_time();
  struct sz_kernel_timing timings[2][TIMINGS_PER_TURN];
  for (int i = 0; i < TIMINGS_PER_TURN; i++)
    timings[rank][i] = sz_kernel_time();
  if (rank == 1) {
    sz_send(timings[1], sizeof timings[1], 0, SZ_TAG_ORDER);
    return true;
  }
  sz_receive_idly(timings[1], sizeof timings[1], 1, SZ_TAG_ORDER);
  struct speed *speed = task->state;
  for (int timed = 0; timed < 2; timed++)
    for (int i = 0; i < TIMINGS_PER_TURN; i++)
      fprintf(speed->table.file, "%d,%d,%.6f,%.6e\n", timed, SZ_KERNEL_FLOPS,
              timings[timed][i].start_s, timings[timed][i].duration_s);
  sz_table_flush(&speed->table);
  return ++speed->turns < MOST_TURNS;
}

static void close_speed(struct sz_task *task) {
  struct speed *speed = task->state;
  if (speed)
    sz_table_finish(&speed->table, &task->metadata, "Samples");
  free(speed);
}

const struct sz_experiment SZ_SPEED = {
    .name = "speed",
    .weight = 0.05,
    .open = open_speed,
    .take_turn = take_speed_turn,
    .close = close_speed,
    .joins = sz_joins_zoo,
};
