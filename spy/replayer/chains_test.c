#include "spy/replayer/replayer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { LARGE = 1000000, STEPS = 3 };

static struct sz_event events[2 * STEPS];

/* A loop of MPI_Sendrecv with rank 1, whose messages take 10 ms. Returns how many were slowed. */
static int64_t slow_loop(int64_t sent_bytes, int64_t received_bytes, int64_t work_ns,
                         int peer_node) {
  for (int64_t step = 0; step < STEPS; step++) {
    int64_t start_ns = work_ns + step * (work_ns + 1000);
    struct sz_event *pair = &events[2 * step];
    pair[0] = (struct sz_event){start_ns, start_ns + 1000, sent_bytes, 1, .action = SZ_SEND};
    pair[1] = (struct sz_event){start_ns, start_ns + 1000,      received_bytes,
                                1,        .action = SZ_RECEIVE, .flags = SZ_SAME_CALL};
  }
  struct sz_chains chains = {.slowdown = 2, .bytes_per_s = 1e8, .nodes = (int[]){0, peer_node}};
  return sz_slow_chains(events, events + sizeof events / sizeof *events, &chains);
}

static void slows_exchanges_that_follow_at_once(void **state) {
  (void)state;
  assert_int_equal(slow_loop(LARGE, LARGE, 1000, 1), STEPS);
  assert_int_equal(events[0].bytes, LARGE * 3 / 2);
  for (int i = 1; i < 2 * STEPS; i++)
    assert_int_equal(events[i].bytes, 2 * LARGE);
}

static void leaves_other_messages(void **state) {
  (void)state;
  assert_int_equal(slow_loop(LARGE, LARGE, 1000000, 1), 0);
  assert_int_equal(slow_loop(LARGE, LARGE, 1000, 0), 0);
  assert_int_equal(slow_loop(1000, 1000, 1000, 1), 0);
  assert_int_equal(slow_loop(LARGE, 8, 1000, 1), 0);
  assert_int_equal(events[2].bytes, LARGE);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(slows_exchanges_that_follow_at_once),
                                     cmocka_unit_test(leaves_other_messages)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
