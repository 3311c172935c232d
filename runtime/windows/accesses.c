#include "windows/accesses.h"

#include "accounting/account.h"
#include "common/fail.h"
#include "protocols/active_messages.h"
#include "protocols/packing.h"
#include "protocols/payload.h"
#include "protocols/typemap.h"
#include "windows/operators.h"

#include <stdlib.h>
#include <string.h>

/* Memory that is read or written later. `data` is NULL where it is folded. */
struct place {
  void *data;
  struct sz_typemap *map;
};

struct flight {
  struct sz_active_message message;
  struct sz_window *window;
  int target;
  MPI_Op op;
  sz_operator *apply;
  MPI_Aint bytes, operand_bytes, element_bytes;
  struct place remote, result;
  void *operand, *compared, *fetched; /* packed */
  bool fetches, is_answered, holds_buffer;
  struct sz_costs answer;
  struct sz_end *end;
};

static bool fetches(const struct sz_access *access) {
  return access->kind != SZ_PUT && access->kind != SZ_ACCUMULATE;
}

static bool sends(const struct sz_access *access) { return access->op != MPI_NO_OP; }

static bool combines(MPI_Op op) { return op != MPI_NO_OP && op != MPI_REPLACE; }

static MPI_Aint bytes_of(struct sz_items items) {
  return (MPI_Aint)sz_payload_bytes(items.count, items.type);
}

static MPI_Aint address_of(const struct sz_window *window, const struct sz_access *access) {
  const struct sz_window *remote = sz_window_at(window, access->target);
  MPI_Aint base = remote->flavor == MPI_WIN_FLAVOR_DYNAMIC ? 0 : (MPI_Aint)remote->base;
  return base + access->displacement * remote->unit;
}

static int check_items(struct sz_items items) {
  if (items.count < 0)
    return MPI_ERR_COUNT;
  if (items.type == MPI_DATATYPE_NULL)
    return MPI_ERR_TYPE;
  return items.data || bytes_of(items) == 0 ? MPI_SUCCESS : MPI_ERR_BUFFER;
}

static sz_operator *operator_of(const struct sz_typemap *map) {
  MPI_Datatype element = map->element;
  return element ? sz_operator_for(element, sz_typemap(element)->bytes) : NULL;
}

static int check_target(const struct sz_window *window, const struct sz_access *access) {
  if (access->target < 0 || access->target >= window->cohort->size)
    return MPI_ERR_RANK;
  const struct sz_target *target = &window->targets[access->target];
  if (!window->is_fenced && !target->is_started && target->lock == SZ_UNLOCKED)
    return MPI_ERR_RMA_SYNC;
  const struct sz_typemap *map = sz_typemap(access->type);
  MPI_Aint bytes = access->count * map->bytes;
  if (sends(access) ? bytes_of(access->origin) > bytes : bytes_of(access->result) < bytes)
    return MPI_ERR_TRUNCATE;
  if (bytes == 0)
    return MPI_SUCCESS;
  sz_operator *apply = operator_of(map);
  if (combines(access->op) && !(apply && apply(access->op, NULL, NULL, 0)))
    return MPI_ERR_OP;
  MPI_Aint first = address_of(window, access);
  MPI_Aint span = (access->count - 1) * sz_typemap_extent(map);
  bool is_inside = sz_window_holds(sz_window_at(window, access->target),
                                   first + map->true_lb + (span < 0 ? span : 0),
                                   first + map->true_ub + (span > 0 ? span : 0));
  return is_inside ? MPI_SUCCESS : MPI_ERR_RMA_RANGE;
}

int sz_access_check(const struct sz_window *window, const struct sz_access *access) {
  int error = check_items((struct sz_items){window, access->count, access->type});
  if (!error && sends(access))
    error = check_items(access->origin);
  if (!error && fetches(access))
    error = check_items(access->result);
  return error || access->target == MPI_PROC_NULL ? error : check_target(window, access);
}

static struct place hold(const void *data, MPI_Datatype type) {
  return (struct place){sz_is_folded(data) ? NULL : (void *)data,
                        sz_typemap_hold(sz_typemap(type))};
}

static void count(struct flight *flight, int change) {
  struct sz_outstanding *both[] = {&flight->window->outstanding,
                                   &flight->window->targets[flight->target].outstanding};
  for (int i = 0; i < 2; i++) {
    both[i]->accesses += change;
    both[i]->buffers += flight->holds_buffer ? change : 0;
  }
}

static void conclude(struct sz_active_message *message) {
  struct flight *flight = (struct flight *)message;
  if (flight->fetches) {
    MPI_Aint bytes = flight->fetched && flight->result.data ? flight->bytes : 0;
    sz_typemap_unpack(flight->result.map, flight->fetched, flight->result.data, bytes);
    sz_typemap_release(flight->result.map);
  }
  count(flight, -1);
  if (flight->end) {
    flight->end->moment = *sz_active_moment();
    sz_end_finish(flight->end);
  }
  sz_active_wake(sz_window_rank(flight->window, flight->window->member), flight->window);
  sz_typemap_release(flight->remote.map);
  free(flight->operand);
  free(flight->compared);
  free(flight->fetched);
  free(flight);
}

static void *read_remote(const struct flight *flight, MPI_Aint bytes) {
  void *packed = sz_allocate((size_t)bytes + 1, 1);
  sz_typemap_pack(flight->remote.map, (void *)flight->remote.data, packed, bytes);
  return packed;
}

static void take_effect(struct flight *flight) {
  if (flight->fetches)
    flight->fetched = read_remote(flight, flight->bytes);
  MPI_Aint bytes = flight->operand_bytes;
  if (!flight->operand || (flight->compared && flight->fetched &&
                           memcmp(flight->compared, flight->fetched, (size_t)bytes) != 0))
    return;
  if (combines(flight->op)) {
    void *combined = read_remote(flight, bytes);
    flight->apply(flight->op, flight->operand, combined, bytes / flight->element_bytes);
    free(flight->operand);
    flight->operand = combined;
  }
  sz_typemap_unpack(flight->remote.map, flight->operand, flight->remote.data, bytes);
}

static bool is_large(const struct sz_rank *from, const struct sz_rank *to, MPI_Aint bytes) {
  return sz_path_mode(sz_path_of(from, to), (double)bytes) != SZ_EAGER;
}

static void serve(struct sz_active_message *message) {
  struct flight *flight = (struct flight *)message;
  if (flight->remote.data)
    take_effect(flight);
  sz_rank_wake(message->to);
  if (!flight->is_answered) {
    conclude(message);
    return;
  }
  MPI_Aint bytes = flight->fetches ? flight->bytes : 0;
  *message =
      (struct sz_active_message){.from = message->to,
                                 .to = message->from,
                                 .bytes = (double)bytes,
                                 .costs = flight->answer,
                                 .needs_receiver = message->needs_receiver && flight->fetches,
                                 .may_be_overtaken = is_large(message->to, message->from, bytes),
                                 .handle = conclude};
  sz_active_send(message);
}

static struct flight *new_flight(struct sz_window *window, const struct sz_access *access) {
  struct flight *flight = sz_allocate(1, sizeof *flight);
  *flight = (struct flight){.window = window,
                            .target = access->target,
                            .op = access->op,
                            .bytes = (MPI_Aint)sz_payload_bytes(access->count, access->type),
                            .remote = hold((void *)address_of(window, access), access->type),
                            .fetches = fetches(access)};
  if (sends(access)) {
    flight->operand_bytes = bytes_of(access->origin);
    flight->operand = sz_pack(access->origin.data, access->origin.count, access->origin.type);
    flight->compared = sz_pack(access->compared, 1, access->type);
  }
  if (flight->operand && combines(access->op)) {
    flight->apply = operator_of(flight->remote.map);
    flight->element_bytes = sz_typemap(flight->remote.map->element)->bytes;
  }
  if (flight->fetches) {
    flight->result = hold(access->result.data, access->result.type);
    if (bytes_of(access->result) < flight->bytes)
      flight->bytes = bytes_of(access->result);
  }
  return flight;
}

/* The origin packs before it starts. What remains lengthens the way that ends with it. */
static void add_packing(struct sz_access_costs *costs, const struct sz_access *access,
                        enum sz_path path) {
  double target_s = sz_packing_s(path, access->count, access->type);
  double result_s =
      fetches(access) ? sz_packing_s(path, access->result.count, access->result.type) : 0;
  costs->request.one_way_s += target_s;
  costs->request.recv_s += target_s;
  costs->answer.one_way_s += result_s;
  costs->answer.recv_s += result_s;
}

void sz_access_start(struct sz_window *window, const struct sz_access *access, struct sz_end *end) {
  struct sz_rank *origin = sz_window_rank(window, window->member);
  struct sz_rank *target = sz_window_rank(window, access->target);
  const struct sz_target *state = &window->targets[access->target];
  struct flight *flight = new_flight(window, access);
  MPI_Aint bytes = flight->fetches ? flight->bytes : flight->operand_bytes;
  enum sz_access_kind kind = access->kind;
  if (kind == SZ_GET_ACCUMULATE && !sends(access))
    kind = SZ_GET;
  enum sz_path path = sz_path_of(origin, target);
  if (sends(access))
    sz_packing_spend(origin, sz_packing_s(path, access->origin.count, access->origin.type));
  sz_rank_settle(origin);
  struct sz_access_costs costs =
      sz_access_costs(kind, origin, target, (double)bytes, state->outstanding.accesses == 0);
  if (origin == target) {
    sz_processor_spend(origin, sz_curve_s(&sz_parameters->collectives.copying, (double)bytes));
  } else {
    sz_account_message(flight->fetches ? target : origin, flight->fetches ? origin : target,
                       (double)bytes, costs.request.one_way_s + costs.answer.one_way_s);
    if (!sz_window_is_measured(origin, target))
      sz_account_assumed(SZ_ASSUMED_WINDOW, costs.request.one_way_s + costs.answer.one_way_s);
  }
  add_packing(&costs, access, path);
  bool sends_much = is_large(origin, target, flight->operand_bytes);
  flight->answer = costs.answer;
  flight->is_answered =
      flight->fetches || state->lock != SZ_UNLOCKED || sz_window_confirms(origin, target);
  flight->holds_buffer = flight->fetches || sends_much;
  if (flight->holds_buffer)
    flight->end = end;
  else if (end)
    sz_end_finish(end);
  count(flight, 1);
  /* Accumulates keep their order, as MPI demands. */
  flight->message =
      (struct sz_active_message){.from = origin,
                                 .to = target,
                                 .bytes = (double)flight->operand_bytes,
                                 .costs = costs.request,
                                 .needs_receiver = sz_window_waits_for(window, access->target),
                                 .may_be_overtaken = sends_much && kind == SZ_PUT,
                                 .handle = serve};
  sz_active_send(&flight->message);
}
