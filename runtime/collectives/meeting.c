#include "collectives/meeting.h"

#include "common/fail.h"
#include "protocols/payload.h"

#include <search.h>
#include <simgrid/engine.h>
#include <simgrid/semaphore.h>
#include <stdlib.h>
#include <string.h>

static void *meetings;

static int by_key(const void *one, const void *other) {
  return memcmp(one, other, sizeof(struct sz_meeting_key));
}

static struct sz_meeting *find_or_open(struct sz_meeting first) {
  struct sz_meeting **found = tfind(&first.key, &meetings, by_key);
  if (found)
    return *found;
  struct sz_meeting *meeting =
      sz_allocate(1, sizeof *meeting + (size_t)first.size * sizeof *meeting->shares);
  *meeting = first;
  tsearch(meeting, &meetings, by_key);
  return meeting;
}

struct sz_meeting *sz_meeting_join(struct sz_meeting_key key, const char *name, int root, int rank,
                                   int size) {
  struct sz_meeting *meeting =
      find_or_open((struct sz_meeting){key, name, root, size, .remaining = size});
  if (strcmp(meeting->name, name) != 0)
    sz_fail("rank %d calls %s where another rank called %s", rank, name, meeting->name);
  if (meeting->root != root)
    sz_fail("rank %d calls %s with root %d, and another rank with root %d", rank, name, root,
            meeting->root);
  meeting->shares[rank].has_arrived = true;
  meeting->latest_arrival_s = simgrid_get_clock();
  return meeting;
}

void sz_meeting_leave(struct sz_meeting *meeting) {
  if (--meeting->remaining > 0)
    return;
  tdelete(meeting, &meetings, by_key);
  for (struct sz_share *share = meeting->shares; share < meeting->shares + meeting->size; share++) {
    for (int i = 0; i < share->block_count; i++)
      free(share->blocks[i].data);
    free(share->blocks);
    free(share->memory);
  }
  if (meeting->turn)
    sg_sem_destroy(meeting->turn);
  free(meeting);
}

struct sz_share *sz_meeting_share(struct sz_meeting *meeting, int rank) {
  if (!meeting->shares[rank].has_arrived)
    sz_fail("%s ended before rank %d began it: do the ranks' counts agree?", meeting->name, rank);
  return &meeting->shares[rank];
}

void sz_give_blocks(struct sz_share *share, struct sz_blocks blocks, const int *destinations) {
  if (blocks.count == 0)
    return;
  share->block_count = blocks.count;
  share->blocks = sz_allocate((size_t)blocks.count, sizeof *share->blocks);
  for (int i = 0; i < blocks.count; i++) {
    const struct sz_block *block = &blocks.list[i];
    share->blocks[i] = (struct sz_packed){sz_pack(block->data, block->count, block->type),
                                          block->bytes, destinations ? destinations[i] : 0};
  }
}

void sz_take_block(struct sz_meeting *meeting, int rank, int index, struct sz_block block) {
  const struct sz_share *share = sz_meeting_share(meeting, rank);
  if (index >= share->block_count)
    return;
  const struct sz_packed *packed = &share->blocks[index];
  if (packed->bytes > block.bytes)
    sz_fail("%s: rank %d sends %.0f bytes to a rank that has room for %.0f", meeting->name, rank,
            packed->bytes, block.bytes);
  sz_unpack(packed->data, packed->bytes, block.data, block.type);
}
