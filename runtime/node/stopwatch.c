#include "node/stopwatch.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EMPTY_LAPS = 16, USES_PER_CALIBRATION = 1024 };

/* Another process can only have had the core during a lap this long. */
static const double SHORTEST_INTERRUPTION_S = 5e-6;

/* A shorter absence is not worth asking for its cause. */
static const double SHORTEST_WAIT_S = 50e-6;

/* With contexts/factory:thread, each rank has a thread of its own. */
static _Thread_local struct {
  double started_s;
  struct sz_lap lap;
  double absent_s, looked_s; /* how far the wall clock was ahead of the thread's, and when */
  double queued_s, children_s;
  long waits, disk_faults;
} watch;

double sz_read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double sz_queued_s(pid_t thread) {
  char text[96];
  snprintf(text, sizeof text, "/proc/self/task/%d/schedstat", thread);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return 0;
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  char *second = text;
  strtod(text, &second);
  return 1e-9 * strtod(second, NULL);
}

static double seconds(struct timeval time) {
  return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* A wait for the disk to bring a page back is this machine's, and not the program's. */
static void explain_absence(double absent_s) {
  struct rusage own, children;
  getrusage(RUSAGE_THREAD, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  double queued_s = sz_queued_s(gettid());
  double children_s = seconds(children.ru_utime) + seconds(children.ru_stime);
  long faults = own.ru_majflt - watch.disk_faults;
  if (own.ru_nvcsw - watch.waits > 2 * faults)
    watch.lap.blocked_s += fmax(absent_s - (queued_s - watch.queued_s), 0);
  watch.lap.children_s += children_s - watch.children_s;
  watch.queued_s = queued_s;
  watch.children_s = children_s;
  watch.waits = own.ru_nvcsw;
  watch.disk_faults = own.ru_majflt;
}

/* The time that this thread has been off its core since the last call. */
static double take_absence_s(void) {
  double earlier_s = watch.absent_s;
  double used_s = sz_read_clock(CLOCK_THREAD_CPUTIME_ID);
  watch.looked_s = sz_read_clock(CLOCK_MONOTONIC);
  watch.absent_s = watch.looked_s - used_s;
  double absent_s = fmax(watch.absent_s - earlier_s, 0);
  if (absent_s > SHORTEST_WAIT_S)
    explain_absence(absent_s);
  return absent_s;
}

void sz_stopwatch_start(void) {
  double now_s = sz_read_clock(CLOCK_MONOTONIC);
  if (now_s - watch.looked_s > 4 * SHORTEST_INTERRUPTION_S) {
    take_absence_s();
    now_s = sz_read_clock(CLOCK_MONOTONIC);
  }
  watch.lap = (struct sz_lap){0};
  watch.started_s = now_s;
}

struct sz_lap sz_stopwatch_read(void) {
  double wall_s = sz_read_clock(CLOCK_MONOTONIC) - watch.started_s;
  double more_s = wall_s - watch.lap.wall_s;
  watch.lap.wall_s = wall_s;
  if (more_s > SHORTEST_INTERRUPTION_S)
    more_s = fmax(more_s - take_absence_s(), 0);
  watch.lap.own_s += more_s;
  return watch.lap;
}

/* A mean, since the clock's tick may be a third of such a lap. The longest are left out. */
static double time_empty_laps(void) {
  double laps_s[EMPTY_LAPS];
  for (int lap = 0; lap < EMPTY_LAPS; lap++) {
    sz_stopwatch_start();
    double own_s = sz_stopwatch_read().own_s;
    int place = lap;
    for (; place > 0 && laps_s[place - 1] > own_s; place--)
      laps_s[place] = laps_s[place - 1];
    laps_s[place] = own_s;
  }
  double sum_s = 0;
  for (int lap = 0; lap < EMPTY_LAPS - EMPTY_LAPS / 4; lap++)
    sum_s += laps_s[lap];
  return sum_s / (0.75 * EMPTY_LAPS);
}

double sz_stopwatch_empty_s(void) {
  static unsigned uses;
  static double empty_s;
  if (uses++ % USES_PER_CALIBRATION == 0)
    empty_s = time_empty_laps();
  return empty_s;
}
