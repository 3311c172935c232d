/* The process that watches the command and concludes its log. It runs in a session of its own,
 * since launchers and `timeout` send SIGKILL to a whole process group. */
#ifndef SZ_SPY_WATCH_H
#define SZ_SPY_WATCH_H

#include "spy/watcher/launch.h"

#include <sys/resource.h>

struct sz_outcome {
  int status;
  struct rusage usage;
};

struct sz_watching {
  const struct sz_launch *launch;
  char **command;
  int pid;
  int outcomes;  /* a pipe that brings one sz_outcome, or closes if the spy itself is killed */
  int farewells; /* a FIFO of struct sz_process */
  bool is_live;
};

void sz_watch(const struct sz_watching *watching);

/* Makes a log of records that no watcher saw being written. It needs only `launch` and `command`.
 */
bool sz_conclude_transcript(const struct sz_watching *watching);

#endif
