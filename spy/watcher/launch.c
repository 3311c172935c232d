#include "spy/watcher/launch.h"

#include "spy/record.h"
#include "spy/watcher/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LATE_WATCHER_WAIT_MS = 2000, LATE_WATCHER_STEP_MS = 50, TEARDOWN_S = 3 };

/* Innermost first: mpiexec may run inside a Slurm step. A batch script has a SLURM_PROCID too, but
 * is no step. */
static const struct {
  const char *rank;
  const char *size;
  const char *job;
  const char *step;
} LAUNCHERS[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE",
     "OMPI_MCA_orte_precondition_transports"},
    {"PMI_RANK", "PMI_SIZE", "I_MPI_HYDRA_UUID", NULL},
    {"PMI_RANK", "PMI_SIZE", NULL, NULL},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID", "SLURM_STEP_ID"},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_JOB_ID", NULL},
    {"PMI_RANK", "PMI_SIZE", "PALS_APID", NULL},
};

static int number_in(const char *variable) {
  const char *text = getenv(variable);
  return text ? (int)strtol(text, NULL, 10) : -1;
}

static int parent_of(int pid) {
  char *path = sz_format("/proc/%d/status", pid);
  FILE *file = fopen(path, "re");
  int parent = 0;
  for (char line[256]; file && !parent && fgets(line, sizeof line, file);)
    if (strncmp(line, "PPid:", strlen("PPid:")) == 0)
      parent = (int)strtol(line + strlen("PPid:"), NULL, 10);
  if (file)
    fclose(file);
  free(path);
  return parent;
}

/* MPICH's launcher puts no name in the environment. Its proxies share the address of mpiexec. */
static char *hydra_address(void) {
  char *address = NULL;
  for (int pid = getppid(); pid > 0 && !address; pid = parent_of(pid)) {
    char *path = sz_format("/proc/%d/cmdline", pid);
    FILE *file = fopen(path, "re");
    char *word = NULL;
    size_t room = 0;
    for (bool is_next = false; file && !address && getdelim(&word, &room, '\0', file) > 0;) {
      address = is_next ? sz_format("%s", word) : NULL;
      is_next = strcmp(word, "--control-port") == 0;
    }
    if (file)
      fclose(file);
    free(word);
    free(path);
  }
  return address;
}

static char *job_name(const char *job, const char *step) {
  if (!job)
    return hydra_address();
  if (!getenv(job))
    return NULL;
  return step && getenv(step) ? sz_format("%s.%.8s", getenv(job), getenv(step))
                              : sz_format("%s", getenv(job));
}

static char *dated_name(void) {
  char date[32];
  time_t now = time(NULL);
  strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&now));
  return sz_format("%s", date);
}

struct sz_launch sz_launch_find(const char *output) {
  struct sz_launch launch = {.rank = SZ_NO_RANK, .watchers = 1};
  for (size_t i = 0; i < sizeof LAUNCHERS / sizeof *LAUNCHERS && !launch.name; i++) {
    int rank = number_in(LAUNCHERS[i].rank);
    int size = number_in(LAUNCHERS[i].size);
    if (rank < 0 || size < 1)
      continue;
    if (size == 1) /* as in an interactive step, where many commands share one name */
      break;
    launch.name = job_name(LAUNCHERS[i].job, LAUNCHERS[i].step);
    launch.rank = launch.name ? rank : SZ_NO_RANK;
    launch.watchers = launch.name ? size : 1;
  }
  for (char *letter = launch.name; letter && *letter; letter++)
    *letter = isalnum((unsigned char)*letter) || *letter == '.' ? *letter : '-';
  launch.own = sz_format("%lld-%d", (long long)sz_clock_ns(CLOCK_REALTIME), getpid());
  char *date = dated_name();
  launch.output = output ? sz_format("%s", output)
                         : sz_format("results/spy-%s", launch.name ? launch.name : date);
  if (!launch.name)
    launch.name = sz_format("%s-%d", date, getpid());
  free(date);
  return launch;
}

char *sz_launch_path(const struct sz_launch *launch, const char *ending) {
  return sz_format("%s/%s.%s", launch->records, launch->own, ending);
}

static bool create_once(char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file >= 0)
    close(file);
  free(path);
  return file >= 0;
}

/* Names come again: a job is requeued, or mpiexec is given a fixed port. */
static void avoid_concluded_launches(struct sz_launch *launch) {
  char *first_name = sz_format("%s", launch->name);
  for (int attempt = 2;; attempt++) {
    char *mark =
        sz_format("%s/records/%s/%d.concluded", launch->output, launch->name, launch->watchers);
    bool is_taken = access(mark, F_OK) == 0;
    free(mark);
    if (!is_taken)
      break;
    free(launch->name);
    launch->name = sz_format("%s-%d", first_name, attempt);
  }
  free(first_name);
}

bool sz_launch_enter(struct sz_launch *launch) {
  avoid_concluded_launches(launch);
  char *path = sz_format("%s/records/%s/", launch->output, launch->name);
  bool exists = true;
  for (char *slash = path; exists && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    exists = mkdir(path, 0777) == 0 || errno == EEXIST;
    *slash = '/';
  }
  launch->records = exists ? realpath(path, NULL) : NULL;
  free(path);
  return launch->records && create_once(sz_launch_path(launch, "running"));
}

bool sz_launch_leave(const struct sz_launch *launch) {
  char *mark = sz_launch_path(launch, "running");
  unlink(mark);
  free(mark);
  /* Others may be late to start, or never come: only a part of an MPMD launch may be spied. */
  for (int waited_ms = 0;; waited_ms += LATE_WATCHER_STEP_MS) {
    bool have_all_come = sz_visit_files(launch->records, "*.watch", NULL, NULL) >= launch->watchers;
    if (sz_visit_files(launch->records, "*.running", NULL, NULL) > 0)
      return false;
    if (have_all_come || waited_ms >= LATE_WATCHER_WAIT_MS)
      break;
    usleep(LATE_WATCHER_STEP_MS * 1000);
  }
  /* The count is in the name, so that one who comes even later concludes again. */
  int count = sz_visit_files(launch->records, "*.watch", NULL, NULL);
  return create_once(sz_format("%s/%d.concluded", launch->records, count)) || errno != EEXIST;
}

bool sz_launch_claim_failure(const struct sz_launch *launch) {
  return create_once(sz_format("%s/failed", launch->records));
}

/* By the times of two files, which come from one clock. */
bool sz_launch_has_just_failed(const struct sz_launch *launch) {
  char *failure_path = sz_format("%s/failed", launch->records);
  char *own_path = sz_launch_path(launch, "watch");
  struct stat failure;
  struct stat own;
  bool is_recent = stat(failure_path, &failure) == 0 && stat(own_path, &own) == 0 &&
                   own.st_mtime - failure.st_mtime <= TEARDOWN_S;
  free(own_path);
  free(failure_path);
  return is_recent;
}
