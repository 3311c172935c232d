/* The sizes are read as Score-P means them: as if each block went straight to each rank that needs
 * it, the rank itself among them unless the call works in place. */
#include "spy/otf2/read_collectives.h"

#include "common/fail.h"
#include "spy/replayer/trace.h"

#include <math.h>
#include <stdlib.h>

struct sz_uneven_collective {
  struct sz_entry entry;
  double all_sent;
  struct {
    uint64_t sent, received;
  } members[];
};

static struct sz_listed_collective *listed;
static size_t count, room, pooled, taken;

size_t sz_list_collective(void) {
  if (count == room && !(listed = realloc(listed, (room += room + 1) * sizeof *listed)))
    sz_fail("out of memory");
  listed[count] = (struct sz_listed_collective){0};
  return count++;
}

struct sz_listed_collective *sz_listed_collective(size_t place) {
  return &listed[place];
}

const struct sz_listed_collective *sz_take_collective(void) { return &listed[taken++]; }

void sz_pool_collectives(int rank) {
  static struct sz_handle_table unevens;
  for (; pooled < count; pooled++) {
    struct sz_listed_collective *own = &listed[pooled];
    if (!own->has_ended || sz_pattern_of(own->operation) < SZ_TRACED_GATHERV)
      continue;
    struct sz_communicator_definition *communicator =
        sz_communicator_seen_by(rank, own->communicator);
    if (communicator->groups[1] || sz_size_of(communicator) == 0)
      continue;
    uint64_t key = (uint64_t)own->communicator << 32 | communicator->uneven_collectives++;
    struct sz_uneven_collective *all =
        sz_size_of(communicator) > 1 ? sz_table_find(&unevens, key) : NULL;
    if (!all) {
      all = sz_allocate(1, sizeof *all + sz_size_of(communicator) * sizeof *all->members);
      sz_keep(&unevens, &all->entry, key);
    }
    all->members[communicator->place].sent = own->sent;
    all->members[communicator->place].received = own->received;
    all->all_sent += (double)own->sent;
    own->all = all;
  }
}

/* One of `size` equal blocks; or of one fewer, if only that divides the total. */
static uint64_t share_of(uint64_t total, uint64_t size) {
  return total / (total % size != 0 && size > 1 && total % (size - 1) == 0 ? size - 1 : size);
}

static uint64_t even_block(const struct sz_listed_collective *own, uint64_t size) {
  uint64_t others = size > 1 ? size - 1 : 1;
  switch (own->operation) {
  case OTF2_COLLECTIVE_OP_BCAST:
  case OTF2_COLLECTIVE_OP_SCATTER:
    return own->received ? own->received : own->sent / others;
  case OTF2_COLLECTIVE_OP_REDUCE:
  case OTF2_COLLECTIVE_OP_GATHER:
    return own->sent ? own->sent : own->received / others;
  case OTF2_COLLECTIVE_OP_SCAN:
    return (own->sent + own->received) /
           ((own->sent + own->received) % (size + 1) ? others : size + 1);
  case OTF2_COLLECTIVE_OP_EXSCAN:
    return (own->sent + own->received) / others;
  default:
    return share_of(own->received, size);
  }
}

/* What goes from one member to another. In an alltoallv, which only has each one's totals, that is
 * in proportion to both. */
static uint64_t block_between(const struct sz_listed_collective *own, uint32_t size, uint32_t from,
                              uint32_t to) {
  uint64_t sent = own->all->members[from].sent, received = own->all->members[to].received;
  switch (sz_pattern_of(own->operation)) {
  case SZ_TRACED_GATHERV:
    return sent;
  case SZ_TRACED_SCATTERV:
    return received;
  case SZ_TRACED_ALLGATHERV:
    return share_of(sent, size);
  case SZ_TRACED_REDUCE_SCATTER:
    return share_of(received, size);
  default:
    return sent ? (uint64_t)llround((double)sent / own->all->all_sent * (double)received) : 0;
  }
}

static uint32_t root_of(const struct sz_listed_collective *own, const struct sz_group *group) {
  if (!sz_is_rooted(own->operation) || group->is_self)
    return 0;
  for (uint32_t i = 0; i < group->size; i++)
    if (own->root == (group->has_world_ranks ? (uint32_t)group->members[i] : i))
      return i;
  sz_fail(SZ_DAMAGED ": a collective's root is no member of its communicator");
}

bool sz_translate_collective(const struct sz_listed_collective *collective,
                             const struct sz_communicator_definition *communicator,
                             uint32_t request, void (*note)(struct sz_event)) {
  uint32_t size = sz_size_of(communicator), self = (uint32_t)communicator->place;
  uint32_t root = root_of(collective, communicator->groups[0]);
  int pattern = sz_pattern_of(collective->operation);
  bool is_alltoallv = pattern == SZ_TRACED_ALLTOALLV;
  uint64_t bytes = !collective->all ? even_block(collective, size)
                   : is_alltoallv   ? collective->sent / size
                                    : block_between(collective, size, self, self);
  note((struct sz_event){.action = SZ_EVENT_COLLECTIVE,
                         .tag = pattern,
                         .peer = (int)root,
                         .bytes = (int64_t)bytes,
                         .communicator = communicator->number,
                         .request = request});
  if (!collective->all)
    return false;
  bool sends = is_alltoallv || pattern == SZ_TRACED_REDUCE_SCATTER ||
               (pattern == SZ_TRACED_SCATTERV && self == root);
  bool receives = is_alltoallv || pattern == SZ_TRACED_ALLGATHERV ||
                  (pattern == SZ_TRACED_GATHERV && self == root);
  for (uint32_t peer = 0; sends && peer < size; peer++)
    if ((bytes = block_between(collective, size, self, peer)))
      note((struct sz_event){
          .action = SZ_EVENT_BLOCK_OUT, .peer = (int)peer, .bytes = (int64_t)bytes});
  for (uint32_t peer = 0; receives && peer < size; peer++)
    if ((bytes = block_between(collective, size, peer, self)))
      note((struct sz_event){
          .action = SZ_EVENT_BLOCK_IN, .peer = (int)peer, .bytes = (int64_t)bytes});
  return is_alltoallv;
}
