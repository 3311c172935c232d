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
  const struct sz_event post = {.action = SZ_EVENT_POST_RECEIVE, .peer = SZ_NO_PEER};
  const struct sz_event arrival = {.action = SZ_EVENT_RECEIVE, .peer = 3, .tag = 5, .bytes = 700};
  const struct sz_event send = {.action = SZ_EVENT_SEND, .peer = 2, .bytes = 80};
  for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
    struct sz_event receive = resolved_at(distances[i], post, arrival);
    assert_true(receive.peer == 3 && receive.tag == 5 && receive.bytes == 700);
    struct sz_event sent =
        resolved_at(distances[i], send, (struct sz_event){.action = SZ_EVENT_SEND_DONE});
    assert_true(sent.peer == 2 && sent.bytes == 80);
    struct sz_event cancelled =
        resolved_at(distances[i], send, (struct sz_event){.action = SZ_EVENT_CANCELLED});
    assert_int_equal(cancelled.action, SZ_EVENT_CANCELLED);
  }
}

static void a_window_holds_the_widest_access(void **state) {
  (void)state;
  const struct sz_event events[] = {{.action = SZ_EVENT_SEND, .bytes = 1000000},
                                    {.action = SZ_EVENT_PUT, .bytes = 300},
                                    {.action = SZ_EVENT_GET, .bytes = 80},
                                    {.action = SZ_EVENT_SHAPE_IN, .bytes = 8, .tag = 128}};
  assert_in_range(trace_of(events, 3).window_bytes, 300, 1000);
  assert_in_range(trace_of(events, 4).window_bytes, 10 * 128, 2000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(starts_learn_their_ends_at_any_distance),
                                     cmocka_unit_test(a_window_holds_the_widest_access)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
