#include "zoo/thresholds.h"

#include "common/simulated.h"
#include "core/clock.h"
#include "core/messages.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double SHORTEST_PATIENCE_S = 1e-3;

/* Longer than a few scheduler quanta, so that a preempted sender does not look blocked. */
static const double CONFIRMING_PATIENCE_S = 0.03;

struct search {
  const struct sz_pair *pair;
  const struct sz_pilot *pilot;
  struct sz_table *trials;
};

typedef bool question(const struct search *search, int size_bytes);

static bool agree(const struct search *search, const char *name, int size_bytes, double delay_s,
                  bool answer) {
  sz_pair_share(search->pair, &answer, sizeof answer);
  if (search->pair->leads && search->trials)
    fprintf(search->trials->file, "%s,%d,%.3g,%s\n", name, size_bytes, delay_s,
            answer ? "yes" : "no");
  return answer;
}

/* Polling lets the library drain its buffers. Without it, a full buffer would block the sender
 * and pass for a rendezvous. */
static bool probe_for(int peer, enum sz_tag tag, double patience_s) {
  int found = 0;
  double end = sz_now() + patience_s;
  /* SimGrid progresses by itself, and by default charges more for each probe that misses. */
  if (SZ_SIMULATED)
    sz_sleep(patience_s);
  for (bool is_last = false; !found && !is_last;) {
    is_last = SZ_SIMULATED || sz_now() >= end;
    MPI_Iprobe(peer, (int)tag, sz_comm, &found, MPI_STATUS_IGNORE);
    sz_relax();
  }
  return found;
}

/* The follower signals once its send has returned. Seeing that signal before the receive is posted
 * proves that the send did not block; not seeing it only suggests that it did. The receive is
 * posted in the end either way, so nothing can deadlock. */
static bool blocks_for(const struct search *search, int size_bytes, double patience_s) {
  const struct sz_pair *pair = search->pair;
  bool blocked = false;
  sz_pair_meet(pair);
  if (pair->leads) {
    blocked = !probe_for(pair->peer, SZ_TAG_ORDER, patience_s);
    sz_receive(pair->incoming, size_bytes, pair->peer, SZ_TAG_PAYLOAD);
    sz_receive(pair->incoming, 0, pair->peer, SZ_TAG_ORDER);
  } else {
    sz_send(pair->outgoing, size_bytes, pair->peer, SZ_TAG_PAYLOAD);
    sz_send(pair->outgoing, 0, pair->peer, SZ_TAG_ORDER);
  }
  return agree(search, "send_blocks", size_bytes, patience_s, blocked);
}

static bool blocks(const struct search *search, int size_bytes) {
  return blocks_for(search, size_bytes,
                    SHORTEST_PATIENCE_S + sz_pilot_arrival_s(search->pilot, size_bytes));
}

static bool surely_blocks(const struct search *search, int size_bytes) {
  double patience_s = CONFIRMING_PATIENCE_S + 2 * sz_pilot_arrival_s(search->pilot, size_bytes);
  return blocks_for(search, size_bytes, patience_s) && blocks(search, size_bytes) &&
         blocks(search, size_bytes);
}

/* The first size in (no, yes] that answers yes. It halves the log scale, since a question about
 * a large size takes long. */
static int bisect(const struct search *search, question *ask, int no, int yes) {
  while (yes - no > 1) {
    int middle = (int)sqrt((no + 1.0) * yes);
    if (ask(search, middle))
      yes = middle;
    else
      no = middle;
  }
  return yes;
}

static int find_synchronous(const struct search *search, int limit_bytes) {
  int proven = -1; /* the largest size seen not to block */
  while (proven < limit_bytes) {
    int size = (int)fmin(4.0 * (proven + 1), limit_bytes);
    if (blocks(search, size)) {
      size = bisect(search, blocks, proven, size);
      if (surely_blocks(search, size))
        return size;
    }
    proven = size;
  }
  return SZ_NO_SUCH_MODE;
}

/* The leader keeps MPI progressing while it is late, so an eager message is already in. */
static double time_receive_after_progress(const struct sz_pair *pair, int size_bytes,
                                          double delay_s) {
  sz_pair_meet(pair);
  if (!pair->leads) {
    sz_send(pair->outgoing, size_bytes, pair->peer, SZ_TAG_PAYLOAD);
    return 0;
  }
  if (SZ_SIMULATED)
    sz_sleep(delay_s);
  else
    probe_for(pair->peer, SZ_TAG_UNSENT, delay_s);
  double start = sz_now();
  sz_receive(pair->incoming, size_bytes, pair->peer, SZ_TAG_PAYLOAD);
  return sz_now() - start;
}

static double time_operation(const struct sz_pair *pair, enum sz_operation operation, int bytes) {
  struct sz_sample sample = {.operation = operation, .size_bytes = bytes};
  sz_sample_take(pair, &sample);
  return sample.duration_s;
}

/* A detached message makes its whole journey inside the late receive, which then lasts the
 * one-way time less the send. An eager one leaves only a local copy to do. */
static bool waits_for_receive(const struct search *search, int size_bytes) {
  enum { REPEATS = 9 };
  const struct sz_pair *pair = search->pair;
  double delay_s = sz_pilot_arrival_s(search->pilot, size_bytes);
  double ratios[REPEATS];
  double send_parts[REPEATS];
  double work[REPEATS];
  for (int i = 0; i < REPEATS; i++) {
    double clock_s = sz_now();
    clock_s = sz_now() - clock_s;
    double one_way_s = (time_operation(pair, SZ_PINGPONG, size_bytes) - clock_s) / 2;
    double send_s = time_operation(pair, SZ_SEND, size_bytes) - clock_s;
    double receive_s = time_receive_after_progress(pair, size_bytes, delay_s) - clock_s;
    ratios[i] = receive_s / fmax(one_way_s - send_s, 1e-12);
    send_parts[i] = send_s / fmax(one_way_s, 1e-12);
  }
  double tolerance = fmin(0.002 + 2 * gsl_stats_mad(ratios, 1, REPEATS, work), 0.2);
  double ratio = gsl_stats_median(ratios, 1, REPEATS);
  /* A send that lasts most of the one-way time leaves so little that a mere copy exceeds it. */
  bool may_exceed = gsl_stats_median(send_parts, 1, REPEATS) < 0.5;
  bool waits = ratio > 1 - tolerance && (may_exceed || ratio < 1 + tolerance);
  return agree(search, "message_waits", size_bytes, delay_s, waits);
}

static bool waits_twice(const struct search *search, int size_bytes) {
  bool first = waits_for_receive(search, size_bytes);
  return first && waits_for_receive(search, size_bytes);
}

static int find_detached(const struct search *search, int largest_bytes) {
  if (largest_bytes < 0 || !waits_twice(search, largest_bytes))
    return SZ_NO_SUCH_MODE;
  int size = bisect(search, waits_twice, -1, largest_bytes);
  /* A protocol switches at one size every time; a ratio that drifts across 1 does not. */
  for (int i = 0; i < 3; i++)
    if (!waits_for_receive(search, size) || (size > 0 && waits_for_receive(search, size - 1)))
      return SZ_NO_SUCH_MODE;
  return size;
}

struct sz_thresholds sz_thresholds_find(const struct sz_pair *pair, const struct sz_pilot *pilot,
                                        int limit_bytes, int detached_limit_bytes,
                                        struct sz_table *trials) {
  struct search search = {pair, pilot, trials};
  int synchronous = find_synchronous(&search, limit_bytes);
  int largest_bytes = synchronous == SZ_NO_SUCH_MODE ? limit_bytes : synchronous - 1;
  largest_bytes = (int)fmin(largest_bytes, detached_limit_bytes);
  return (struct sz_thresholds){.detached_from_bytes = find_detached(&search, largest_bytes),
                                .synchronous_from_bytes = synchronous};
}
