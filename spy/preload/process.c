/* What the library does in any process, with or without MPI. */
#include "spy/preload/preload.h"
#include "spy/record.h"

#pragma GCC visibility push(default)
#include "spy/smpi-zoo-spy.h"
#pragma GCC visibility pop

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int smpi_zoo_usage(struct smpi_zoo_figures *figures) {
  struct sz_process process = {0};
  *figures = (struct smpi_zoo_figures){0};
  if (!sz_process_sample(&process, SZ_SELF))
    return -1;
  figures->wall_s = process.wall_s;
  figures->cpu_s = (double)sz_clock_ns(CLOCK_PROCESS_CPUTIME_ID) * 1e-9;
  figures->mpi_s = sz_hooks.mpi_s ? sz_hooks.mpi_s() : 0;
  figures->virtual_max_bytes = (double)process.memory.virtual_max_bytes;
  figures->rss_max_bytes = (double)process.memory.rss_max_bytes;
  figures->stack_max_bytes = (double)process.memory.stack_max_bytes;
  figures->virtual_bytes = (double)process.memory.virtual_bytes;
  figures->rss_bytes = (double)process.memory.rss_bytes;
  return 0;
}

SZ_EXPORTED void smpi_zoo_usage_(struct smpi_zoo_figures *figures) { smpi_zoo_usage(figures); }

void sz_send_farewell(enum sz_ending ending) {
  const char *path = getenv(SZ_FAREWELLS_VARIABLE);
  /* Open for reading too, so that a watcher that has gone cannot cause SIGPIPE. */
  int fifo = path ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
  if (fifo < 0)
    return;
  struct sz_process process;
  if (sz_process_open(&process, SZ_SELF)) {
    process.ending = (int32_t)ending;
    (void)!write(fifo, &process, sizeof process);
  }
  close(fifo);
}

/* The watcher answers by removing its FIFO. */
void sz_announce_abort(void) {
  enum { STEP_US = 10000, MOST_STEPS = 500, FORWARDING_US = 50000 };
  const char *path = getenv(SZ_FAREWELLS_VARIABLE);
  if (!path || !getenv(SZ_BEHIND_VARIABLE))
    return;
  sz_send_farewell(SZ_ABORTED);
  for (int step = 0; step < MOST_STEPS && access(path, F_OK) == 0; step++)
    usleep(STEP_US);
  usleep(FORWARDING_US); /* launchers drop the output that they have not forwarded yet */
}

__attribute__((destructor)) static void at_exit(void) {
  if (sz_hooks.at_exit)
    sz_hooks.at_exit();
  else
    sz_send_farewell(SZ_EXITED);
}

/* The crash handlers of MPI libraries and Fortran runtimes end in one of these two. That gives a
 * last sample with no signal handler of ours, which a program could notice. */
SZ_EXPORTED int kill(pid_t pid, int number) {
  if (sz_hooks.before_signal && number != 0)
    sz_hooks.before_signal();
  return (int)syscall(SYS_kill, pid, number);
}

SZ_EXPORTED int raise(int number) {
  if (sz_hooks.before_signal)
    sz_hooks.before_signal();
  int error = pthread_kill(pthread_self(), number);
  if (error)
    errno = error;
  return error ? -1 : 0;
}

/* A linked program that is asked to log starts again under the watcher, before its main. */
__attribute__((constructor)) static void start_watcher(int argc, char **argv) {
  const char *output = getenv(SZ_OUTPUT_VARIABLE);
  if (!output || !*output || getenv(SZ_RECORDS_VARIABLE) ||
      !dlsym(dlopen(NULL, RTLD_LAZY), "smpi_zoo_usage")) /* opened by a program under way */
    return;
  char *watcher = sz_installed_path("watcher");
  char *program = realpath("/proc/self/exe", NULL);
  char **words = calloc((size_t)argc + 3, sizeof *words);
  if (watcher && program && words) {
    words[0] = watcher;
    words[1] = "--";
    memcpy(words + 2, argv, (size_t)argc * sizeof *words);
    setenv(SZ_PROGRAM_VARIABLE, program, 1);
    execv(watcher, words);
  }
  fprintf(stderr, "smpi-zoo spy: warning: nothing is logged, since the watcher did not start: %s\n",
          strerror(errno));
  free(words);
  free(program);
  free(watcher);
}
