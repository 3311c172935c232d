#include "accounting/pairs.h"

#include "accounting/folder.h"
#include "common/fail.h"
#include "common/parameters.h"
#include "core/ranks.h"

enum { MOST_GROUPS = 256 };

static struct pair { double messages, bytes, waiting_s; } (*pairs)[MOST_GROUPS];
static int group_size;

void sz_pairs_open(void) {
  group_size = (sz_rank_count + MOST_GROUPS - 1) / MOST_GROUPS;
  if (sz_parameters->explanation.is_given)
    pairs = sz_allocate(MOST_GROUPS, sizeof *pairs);
}

void sz_pairs_write(void) {
  if (!pairs)
    return;
  FILE *file = sz_open_table("pairs", "rank,peer,group_size,messages,bytes,waiting_s");
  for (int group = 0; group < MOST_GROUPS; group++)
    for (int other = 0; other < MOST_GROUPS; other++) {
      const struct pair *pair = &pairs[group][other];
      if (pair->messages > 0 || pair->waiting_s > 0)
        fprintf(file, "%d,%d,%d,%.0f,%.0f,%.9g\n", group * group_size, other * group_size,
                group_size, pair->messages, pair->bytes, pair->waiting_s);
    }
  sz_close_file(file);
}

void sz_pair_sends(int rank, int peer, double bytes) {
  if (!pairs)
    return;
  struct pair *pair = &pairs[rank / group_size][peer / group_size];
  pair->messages++;
  pair->bytes += bytes;
}

void sz_pair_waits(int rank, int peer, double time_s) {
  if (pairs)
    pairs[rank / group_size][peer / group_size].waiting_s += time_s;
}
