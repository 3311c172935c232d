#include "spy/replayer/trace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { RANKS = 4, LONGEST_WAIT = 40000 };

static struct sz_trace trace_of(const struct sz_event *events, size_t count) {
  FILE *file = tmpfile();
  char path[64];
  assert_int_equal(fwrite(events, sizeof *events, count, file), count);
  fflush(file);
  snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
  struct sz_trace trace = sz_trace_open(path, RANKS);
  fclose(file);
  return trace;
}

static struct sz_event resolved_at(size_t distance, struct sz_event start, struct sz_event end) {
  static struct sz_event events[LONGEST_WAIT + 1];
  start.request = end.request = 9;
  events[0] = start;
  events[distance] = end;
  struct sz_trace trace = trace_of(events, distance + 1);
  events[distance] = (struct sz_event){0};
  struct sz_event resolved = sz_trace_resolve(&trace, sz_trace_next(&trace));
  size_t later = 0;
  while (sz_trace_next(&trace))
    later++;
  assert_int_equal(later, distance);
  assert_int_equal(trace.far_ends.count, 0);
  return resolved;
}

static void starts_learn_their_ends_at_any_distance(void **state) {
  (void)state;
  const size_t distances[] = {1, 2, 1023, 1024, 1025, 16384, LONGEST_WAIT};
  const struct sz_event post = {.action = SZ_POST_RECEIVE, .peer = SZ_NO_PEER};
  const struct sz_event arrival = {.action = SZ_RECEIVE, .peer = 3, .tag = 5, .bytes = 700};
  const struct sz_event send = {.action = SZ_SEND, .peer = 2, .bytes = 80};
  for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
    struct sz_event receive = resolved_at(distances[i], post, arrival);
    assert_true(receive.peer == 3 && receive.tag == 5 && receive.bytes == 700);
    struct sz_event sent =
        resolved_at(distances[i], send, (struct sz_event){.action = SZ_SEND_DONE});
    assert_true(sent.peer == 2 && sent.bytes == 80);
    struct sz_event cancelled =
        resolved_at(distances[i], send, (struct sz_event){.action = SZ_CANCELLED});
    assert_int_equal(cancelled.peer, SZ_NO_PEER);
  }
}

static void buffers_hold_the_largest_call(void **state) {
  (void)state;
  const struct sz_event events[] = {{.action = SZ_POLLS, .bytes = 1000000},
                                    {.action = SZ_SEND, .bytes = 300},
                                    {.action = SZ_COLLECTIVE, .tag = SZ_ALLTOALL, .bytes = 100},
                                    {.action = SZ_COLLECTIVE, .tag = SZ_ALLTOALLV},
                                    {.action = SZ_BLOCK_OUT, .bytes = 250},
                                    {.action = SZ_BLOCK_OUT, .bytes = 250}};
  assert_int_equal(trace_of(events, 0).buffer_bytes, 1);
  assert_int_equal(trace_of(events, 2).buffer_bytes, 300);
  assert_int_equal(trace_of(events, 3).buffer_bytes, RANKS * 100);
  assert_int_equal(trace_of(events, 6).buffer_bytes, 500);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(starts_learn_their_ends_at_any_distance),
                                     cmocka_unit_test(buffers_hold_the_largest_call)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
