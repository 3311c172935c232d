#include "mpi/recording.h"

#include "common/fail.h"
#include "common/recording.h"
#include "mpi/calls.h"
#include "node/freshness.h"

#include <dlfcn.h>
#include <simgrid/host.h>
#include <stdlib.h>

double smpi_zoo_now_s(void) { return sz_rank_now(sz_self()); }

static int pause_rank(void) {
  const struct sz_rank *rank = sz_pause_computing();
  return rank ? rank->number : -1;
}

static int take_send_flags(void) { return sz_freshness_take_flag(sz_self()); }

static struct sz_recording recording = {.relink_call = sz_relink_call,
                                        .pause = pause_rank,
                                        .resume = sz_resume_computing,
                                        .now_s = smpi_zoo_now_s,
                                        .take_send_flags = take_send_flags};

void sz_recording_load(void) {
  const char *path = getenv(SZ_RECORDER_VARIABLE);
  if (!path)
    return;
  void *recorder = dlopen(path, RTLD_NOW);
  if (!recorder)
    sz_fail("cannot load the recorder: %s", dlerror());
  ((void (*)(struct sz_recording *))dlsym(recorder, "sz_recording_attach"))(&recording);
}

void sz_recording_start(const struct sz_rank *rank) {
  if (recording.start)
    recording.start(rank->number, sz_rank_count, sg_host_get_name(rank->host));
}

void sz_recording_stop(const struct sz_rank *rank) {
  if (recording.stop)
    recording.stop(rank->number);
}
