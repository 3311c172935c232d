/* A window of any flavour, one epoch of any kind, and every kind of access. Each rank has one
 * target to itself, and all accumulate into the first rank. */
#include "random.h"

#include <stdio.h>
#include <string.h>

enum flavour { CREATED, ALLOCATED, DYNAMIC, FLAVOURS };
enum epoch { FENCE, POST_START, LOCKS, LOCK_ALL, EPOCHS };

/* The window's integers: a few single ones, then areas of equal length. */
enum { TICKET, WINNER, ORDERED, GUARDED, SINGLES };
enum { WRITTEN, READ, SWAPPED, SUMMED, AREAS };

struct window {
  struct step *step;
  MPI_Win win;
  int *data;
  MPI_Aint starts[MOST_RANKS], unit;
  int length, area_length;
  bool has_requests;
  int ticket, loser;
};

static MPI_Aint single(const struct window *window, int target, int index) {
  return window->starts[target] + index * window->unit;
}

static MPI_Aint area(const struct window *window, int target, int index) {
  return single(window, target, SINGLES + index * window->area_length);
}

static void open_window(struct window *window, enum flavour flavour, int *memory, MPI_Aint bytes) {
  MPI_Comm comm = window->step->comm;
  window->data = memory;
  window->unit = flavour == DYNAMIC ? sizeof(int) : 1;
  if (flavour == CREATED) {
    MPI_Win_create(memory, bytes, sizeof(int), MPI_INFO_NULL, comm, &window->win);
  } else if (flavour == ALLOCATED) {
    MPI_Win_allocate(bytes, sizeof(int), MPI_INFO_NULL, comm, &window->data, &window->win);
    memcpy(window->data, memory, (size_t)bytes);
    MPI_Barrier(comm);
  } else {
    MPI_Aint start;
    MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &window->win);
    MPI_Win_attach(window->win, memory, bytes);
    MPI_Get_address(memory, &start);
    MPI_Allgather(&start, 1, MPI_AINT, window->starts, 1, MPI_AINT, comm);
  }
}

static MPI_Datatype remote_type(const struct window *window) {
  MPI_Datatype type = new_type(window->step, window->length, false);
  while (span_of(type, 1) > window->area_length)
    type = new_type(window->step, window->length, false);
  return type;
}

#define ITEMS(items) (items).data, (items).count, (items).type
#define ACCESS(call, with_request, ...)                                                            \
  (window->has_requests ? MPI_##with_request(__VA_ARGS__, window->win, next_request(window->step)) \
                        : MPI_##call(__VA_ARGS__, window->win))

static void access_own_target(struct window *window, int target) {
  struct items out = new_items(window->step, window->length, 1);
  struct items in = new_items(window->step, window->length, 1);
  struct items earlier = new_items(window->step, window->length, 1);
  MPI_Datatype type = remote_type(window);
  ACCESS(Put, Rput, ITEMS(out), target, area(window, target, WRITTEN), 1, type);
  ACCESS(Get, Rget, ITEMS(in), target, area(window, target, READ), 1, type);
  MPI_Op op = (MPI_Op[]){MPI_REPLACE, MPI_NO_OP, MPI_MAX, MPI_BAND}[draw(&window->step->own, 4)];
  ACCESS(Get_accumulate, Rget_accumulate, ITEMS(out), ITEMS(earlier), target,
         area(window, target, SWAPPED), 1, type, op);
  const int *values = new_integers(window->step, 3);
  for (int i = 0; i < 3; i++)
    MPI_Accumulate(&values[i], 1, MPI_INT, target, single(window, target, ORDERED), 1, MPI_INT,
                   MPI_REPLACE, window->win);
}

static void access_first_rank(struct window *window) {
  static int one = 1, vacant = -1;
  struct items out = new_items(window->step, window->length, 1);
  MPI_Datatype type = remote_type(window);
  ACCESS(Accumulate, Raccumulate, ITEMS(out), 0, area(window, 0, SUMMED), 1, type, MPI_SUM);
  MPI_Fetch_and_op(&one, &window->ticket, MPI_INT, 0, single(window, 0, TICKET), MPI_SUM,
                   window->win);
  MPI_Compare_and_swap(&one, &vacant, &window->loser, MPI_INT, 0, single(window, 0, WINNER),
                       window->win);
}

static void access_both(struct window *window, int target) {
  access_own_target(window, target);
  access_first_rank(window);
}

static void post_and_start(struct window *window, int target) {
  MPI_Group group;
  MPI_Win_get_group(window->win, &group);
  MPI_Win_post(group, 0, window->win);
  MPI_Win_start(group, 0, window->win);
  access_both(window, target);
  MPI_Win_complete(window->win);
  if (draw(&window->step->own, 2))
    MPI_Win_wait(window->win);
  else
    for (int is_done = 0; !is_done;)
      MPI_Win_test(window->win, &is_done);
  MPI_Group_free(&group);
}

static void lock_in_turn(struct window *window, int target) {
  MPI_Win win = window->win;
  MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win);
  access_own_target(window, target);
  MPI_Win_unlock(target, win);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
  access_first_rank(window);
  MPI_Win_unlock(0, win);
  int value = 0;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Get(&value, 1, MPI_INT, 0, single(window, 0, GUARDED), 1, MPI_INT, win);
  MPI_Win_flush_local(0, win);
  value++;
  MPI_Put(&value, 1, MPI_INT, 0, single(window, 0, GUARDED), 1, MPI_INT, win);
  MPI_Win_unlock(0, win);
}

static void run_epoch(struct window *window, enum epoch epoch, int target) {
  if (epoch == FENCE) {
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window->win);
    access_both(window, target);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window->win);
  } else if (epoch == POST_START) {
    post_and_start(window, target);
  } else if (epoch == LOCKS) {
    lock_in_turn(window, target);
  } else {
    MPI_Win_lock_all(0, window->win);
    access_both(window, target);
    MPI_Win_flush_all(window->win);
    note(window->step, window->ticket >= 0);
    MPI_Win_unlock_all(window->win);
  }
}

void run_window(struct step *step) {
  enum flavour flavour = (enum flavour)draw(&step->common, FLAVOURS);
  enum epoch epoch = (enum epoch)draw(&step->common, EPOCHS);
  snprintf(step->name, sizeof step->name, "window of flavour %d, epoch %d", flavour, epoch);
  struct window window = {step, .length = draw_length(step), .ticket = -1};
  window.area_length = 8 * window.length + 8;
  window.has_requests = epoch >= LOCKS && draw(&step->own, 2);
  int length = SINGLES + AREAS * window.area_length;
  int *memory = new_integers(step, length);
  memory[WINNER] = -1;
  open_window(&window, flavour, memory, length * (MPI_Aint)sizeof(int));
  run_epoch(&window, epoch, (step->rank + draw(&step->common, step->size)) % step->size);
  MPI_Waitall(step->request_count, step->requests, (MPI_Status[MOST_REQUESTS]){0});

  /* Who drew which ticket is open, but not their sum, nor the number of losers. */
  int totals[2] = {window.ticket, window.loser};
  MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INT, MPI_SUM, step->comm);
  note(step, totals[0]);
  note(step, totals[1]);
  MPI_Win_lock(MPI_LOCK_SHARED, step->rank, 0, window.win);
  memmove(memory, window.data, (size_t)length * sizeof(int));
  MPI_Win_unlock(step->rank, window.win);
  if (flavour == DYNAMIC)
    MPI_Win_detach(window.win, memory);
  MPI_Win_free(&window.win);
}
