#include "common/usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PATH_BYTES = 64 };

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum { STATE = 3, USER_TICKS = 14, SYSTEM_TICKS = 15, START_TICKS = 22, CORE = 39 };

struct task {
  char name[SZ_TASK_NAME_BYTES];
  char state;
  int core;
  double cpu_s;
  double start_s;
  double wall_s;
};

static int open_entry(int pid, const char *name) {
  char path[PATH_BYTES] = "/proc/self/";
  if (pid != SZ_SELF)
    snprintf(path, sizeof path, "/proc/%d/", pid);
  strncat(path, name, sizeof path - strlen(path) - 1);
  return open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_and_close(int file, char *text, size_t size) {
  if (file < 0)
    return false;
  ssize_t length = read(file, text, size - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  return length > 0;
}

static bool read_task(int pid, const char *entry, struct task *task) {
  char text[1024];
  if (!read_and_close(open_entry(pid, entry), text, sizeof text))
    return false;
  const char *name = strchr(text, '(');
  const char *field = strrchr(text, ')'); /* the name may hold spaces and brackets */
  if (!name || !field)
    return false;
  *task = (struct task){.state = field[2]};
  snprintf(task->name, sizeof task->name, "%.*s", (int)(field - name - 1), name + 1);
  long long values[CORE + 1] = {0};
  for (int number = STATE; number <= CORE && (field = strchr(field + 1, ' ')); number++)
    values[number] = strtoll(field, NULL, 10);
  double tick_s = 1 / (double)sysconf(_SC_CLK_TCK);
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  task->core = (int)values[CORE];
  task->cpu_s = (double)(values[USER_TICKS] + values[SYSTEM_TICKS]) * tick_s;
  task->start_s = (double)values[START_TICKS] * tick_s;
  task->wall_s = (double)now.tv_sec + (double)now.tv_nsec * 1e-9 - task->start_s;
  return task->state != 'Z' && task->state != 'X';
}

static int64_t status_bytes(const char *status, const char *key) {
  const char *line = strstr(status, key);
  return line ? 1024 * strtoll(line + strlen(key), NULL, 10) : 0;
}

static void raise_to(int64_t *peak, int64_t value) {
  if (value > *peak)
    *peak = value;
}

bool sz_memory_sample(struct sz_memory *memory, int pid) {
  char status[4096];
  if (!read_and_close(open_entry(pid, "status"), status, sizeof status) ||
      !strstr(status, "\nVmStk:"))
    return false;
  memory->virtual_bytes = status_bytes(status, "\nVmSize:");
  memory->rss_bytes = status_bytes(status, "\nVmRSS:");
  raise_to(&memory->virtual_max_bytes, status_bytes(status, "\nVmPeak:"));
  raise_to(&memory->rss_max_bytes, status_bytes(status, "\nVmHWM:"));
  raise_to(&memory->stack_max_bytes, status_bytes(status, "\nVmStk:"));
  return true;
}

bool sz_process_sample(struct sz_process *process, int pid) {
  struct task task;
  /* Another start time is another process, which was given the same number. */
  if (!read_task(pid, "stat", &task) || (process->wall_s > 0 && task.start_s != process->start_s))
    return false;
  memcpy(process->program, task.name, sizeof task.name);
  process->start_s = task.start_s;
  process->wall_s = task.wall_s;
  process->cpu_s = task.cpu_s;
  return sz_memory_sample(&process->memory, pid);
}

bool sz_process_open(struct sz_process *process, int pid) {
  *process = (struct sz_process){.pid = pid == SZ_SELF ? getpid() : pid, .rank = SZ_NO_RANK};
  gethostname(process->host, sizeof process->host - 1);
  read_and_close(open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC), process->kernel,
                 sizeof process->kernel);
  return sz_process_sample(process, pid);
}

static struct sz_thread *find_thread(struct sz_usage *usage, int id) {
  struct sz_thread *least = NULL;
  for (int i = 0; i < usage->process.thread_count; i++) {
    struct sz_thread *thread = &usage->threads[i];
    if (thread->id == id)
      return thread;
    /* /proc lists threads oldest first, so the living ones have all been marked by now. */
    if (!thread->is_alive && (!least || thread->cpu_s < least->cpu_s))
      least = thread;
  }
  if (usage->process.thread_count < SZ_MOST_THREADS)
    least = &usage->threads[usage->process.thread_count++];
  if (least)
    *least = (struct sz_thread){
        .id = id, .role = id == usage->process.pid ? SZ_MAIN_THREAD : SZ_PROGRAM_THREAD};
  return least;
}

/* Boyer and Moore's majority vote. */
static void vote_for_core(struct sz_thread *thread, int core) {
  if (thread->usual_core_lead == 0)
    thread->usual_core = core;
  if (thread->is_running)
    thread->usual_core_lead += thread->usual_core == core ? 1 : -1;
}

static void sample_thread(struct sz_usage *usage, int pid, int id) {
  char entry[PATH_BYTES];
  struct task task;
  snprintf(entry, sizeof entry, "task/%d/stat", id);
  struct sz_thread *thread = read_task(pid, entry, &task) ? find_thread(usage, id) : NULL;
  if (!thread)
    return;
  memcpy(thread->name, task.name, sizeof task.name);
  thread->wall_s = task.wall_s;
  thread->cpu_s = task.cpu_s;
  thread->is_alive = true;
  thread->is_running = task.state == 'R';
  vote_for_core(thread, task.core);
  sched_getaffinity(id, sizeof thread->cores, &thread->cores);
  char times[96];
  snprintf(entry, sizeof entry, "task/%d/schedstat", id);
  if (read_and_close(open_entry(pid, entry), times, sizeof times) && strchr(times, ' '))
    thread->queued_s = (double)strtoll(strchr(times, ' '), NULL, 10) * 1e-9;
}

bool sz_usage_sample(struct sz_usage *usage, int pid) {
  for (int i = 0; i < usage->process.thread_count; i++)
    usage->threads[i].is_alive = false;
  int folder = sz_process_sample(&usage->process, pid) ? open_entry(pid, "task") : -1;
  if (folder < 0)
    return false;
  /* Not opendir: a thread's first malloc adds an arena of 64 MiB to the virtual size. */
  _Alignas(struct dirent64) char entries[4096];
  for (long length; (length = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
    for (long at = 0; at < length;) {
      const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
      if (entry->d_name[0] != '.')
        sample_thread(usage, pid, (int)strtol(entry->d_name, NULL, 10));
      at += entry->d_reclen;
    }
  close(folder);
  return true;
}

void sz_usage_tally(struct sz_usage *usage) {
  const struct sz_thread *first = &usage->threads[0];
  bool main_waits = !first->is_running || first->waits_for_mpi;
  for (int i = 0; i < usage->process.thread_count; i++) {
    struct sz_thread *thread = &usage->threads[i];
    thread->samples += thread->is_alive;
    if (!thread->is_alive || !thread->is_running)
      continue;
    thread->running_samples++;
    thread->polling_samples += thread->waits_for_mpi;
    thread->main_waits_samples += thread != first && main_waits;
  }
}

cpu_set_t sz_usage_cores(const struct sz_usage *usage) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (int i = 0; i < usage->process.thread_count; i++)
    if (usage->threads[i].role != SZ_SPY_THREAD)
      CPU_OR(&cores, &cores, &usage->threads[i].cores);
  return cores;
}
