/* sort KEYS ROUNDS: a sample sort of random keys, new in each round. The ranks agree on splitters
 * from a sample, send each key to its owner with MPI_Alltoallv, and sort what they got. The last
 * round's keys must be in order, within and between ranks, and add up as before. */
#include "example.h"

#include <stdint.h>

enum { SAMPLES_PER_RANK = 16, DIGIT_BITS = 8, DIGITS = 256, KEY_BITS = 32 };

struct keys {
  uint32_t *values;
  int count;
};

static struct keys new_keys(int count) {
  return (struct keys){allocate((size_t)count, sizeof(uint32_t)), count};
}

/* A linear congruential generator with Knuth's constants, whose high bits are the good ones. */
static void draw(struct keys keys, uint64_t *state) {
  for (int at = 0; at < keys.count; at++) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    keys.values[at] = (uint32_t)(*state >> KEY_BITS);
  }
}

static void add_up_offsets(const int *counts, int *offsets, int length) {
  offsets[0] = 0;
  for (int at = 1; at < length; at++)
    offsets[at] = offsets[at - 1] + counts[at - 1];
}

/* The passes are even in number, so the keys end where they began. */
static void radix_sort(struct keys keys) {
  uint32_t *spare = allocate((size_t)keys.count, sizeof *spare), *from = keys.values, *to = spare;
  for (int shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
    int counts[DIGITS] = {0}, next[DIGITS];
    for (int at = 0; at < keys.count; at++)
      counts[(from[at] >> shift) % DIGITS]++;
    add_up_offsets(counts, next, DIGITS);
    for (int at = 0; at < keys.count; at++)
      to[next[(from[at] >> shift) % DIGITS]++] = from[at];
    uint32_t *emptied = from;
    from = to;
    to = emptied;
  }
  free(spare);
}

/* The keys are in random order, so the first few are a fair sample. */
static struct keys sorted_sample(struct keys mine, int ranks) {
  struct keys sample = new_keys(SAMPLES_PER_RANK * ranks);
  MPI_Allgather(mine.values, SAMPLES_PER_RANK, MPI_UINT32_T, sample.values, SAMPLES_PER_RANK,
                MPI_UINT32_T, MPI_COMM_WORLD);
  radix_sort(sample);
  return sample;
}

/* The last rank whose part of the sample starts at or below the key. */
static int owner_of(uint32_t key, struct keys sample, int ranks) {
  int owner = 0;
  for (int candidates = ranks; candidates > 1; candidates -= candidates / 2) {
    int middle = owner + candidates / 2;
    owner = sample.values[(size_t)middle * SAMPLES_PER_RANK] <= key ? middle : owner;
  }
  return owner;
}

static struct keys sample_sort(struct keys mine, int ranks) {
  struct keys sample = sorted_sample(mine, ranks), outgoing = new_keys(mine.count);
  int *sent = allocate(4 * (size_t)ranks, sizeof *sent), *sent_offsets = sent + ranks;
  int *received = sent_offsets + ranks, *received_offsets = received + ranks;
  for (int at = 0; at < mine.count; at++)
    sent[owner_of(mine.values[at], sample, ranks)]++;
  add_up_offsets(sent, sent_offsets, ranks);
  for (int at = 0; at < mine.count; at++)
    outgoing.values[sent_offsets[owner_of(mine.values[at], sample, ranks)]++] = mine.values[at];
  add_up_offsets(sent, sent_offsets, ranks);

  MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
  add_up_offsets(received, received_offsets, ranks);
  struct keys owned = new_keys(received_offsets[ranks - 1] + received[ranks - 1]);
  MPI_Alltoallv(outgoing.values, sent, sent_offsets, MPI_UINT32_T, owned.values, received,
                received_offsets, MPI_UINT32_T, MPI_COMM_WORLD);
  radix_sort(owned);
  free(sent);
  free(outgoing.values);
  free(sample.values);
  return owned;
}

static uint64_t total_of(struct keys keys) {
  uint64_t sum = 0;
  for (int at = 0; at < keys.count; at++)
    sum += (uint64_t)keys.values[at] + 1;
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

static bool is_in_order(struct keys owned, int rank) {
  uint32_t largest = owned.count ? owned.values[owned.count - 1] : 0, below = 0;
  MPI_Exscan(&largest, &below, 1, MPI_UINT32_T, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0)
    below = 0;
  for (int at = 0; at < owned.count; below = owned.values[at++])
    if (owned.values[at] < below)
      return false;
  return true;
}

int main(int argc, char **argv) {
  const char *usage = "Usage: sort KEYS ROUNDS (from 16 keys for each rank to 2000000000 in all)";
  struct example run = begin_example(argc, argv, 2000000000, usage);
  if (run.size / run.ranks < SAMPLES_PER_RANK)
    refuse(usage);
  int first = first_item(run.size, run.rank, run.ranks);
  struct keys mine = new_keys(first_item(run.size, run.rank + 1, run.ranks) - first), owned = {0};
  uint64_t state = (uint64_t)run.rank + 1;
  for (int round = 0; round < run.repeats; round++) {
    free(owned.values);
    draw(mine, &state);
    owned = sample_sort(mine, run.ranks);
  }
  uint64_t before = total_of(mine), after = total_of(owned);
  bool is_right = is_in_order(owned, run.rank) && after == before;
  free(mine.values);
  free(owned.values);
  return end_example(&run, is_right);
}
