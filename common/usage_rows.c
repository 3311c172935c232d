#include "common/usage.h"

#include <inttypes.h>
#include <string.h>

const char SZ_RESOURCES_HEADER[] = "rank,host,pid,program,ended,wall_s,cpu_s,virtual_max_bytes,"
                                   "rss_max_bytes,stack_max_bytes,threads,cores";
const char SZ_THREADS_HEADER[] = "rank,pid,thread,name,role,wall_s,cpu_s,queued_s,cores,usual_core";

void sz_print_cores(FILE *file, const cpu_set_t *cores) {
  const char *comma = "";
  for (size_t first = 0, end = 0; first < CPU_SETSIZE; first = end + 1) {
    for (end = first; end < CPU_SETSIZE && CPU_ISSET(end, cores);)
      end++;
    if (end == first)
      continue;
    fprintf(file, end - first == 1 ? "%s%zu" : "%s%zu-%zu", comma, first, end - 1);
    comma = ",";
  }
}

/* The kernel cuts names at 15 bytes, even inside a character, so only ASCII is kept. */
static void print_name(FILE *file, const char *name) {
  fputc('"', file);
  /* An apostrophe keeps a spreadsheet from running the name as a formula. */
  if (strspn(name + strspn(name, "' "), "=+-@") > 0)
    fputc('\'', file);
  for (; *name; name++) {
    if (*name == '"')
      fputc('"', file);
    fputc(*name >= ' ' && *name <= '~' ? *name : '?', file);
  }
  fputs("\",", file);
}

static void print_rank(FILE *file, int rank) {
  fprintf(file, rank == SZ_NO_RANK ? "," : "%d,", rank);
}

void sz_print_resources(FILE *file, const struct sz_usage *usage) {
  static const char *const endings[] = {"unseen", "exited", "finalized", "aborted", "measured"};
  const struct sz_process *process = &usage->process;
  int threads = 0;
  for (int i = 0; i < process->thread_count; i++)
    threads += usage->threads[i].role != SZ_SPY_THREAD;
  print_rank(file, process->rank);
  print_name(file, process->host);
  fprintf(file, "%d,", process->pid);
  print_name(file, process->program);
  fprintf(file, "%s,%.3f,%.3f,%" PRId64 ",%" PRId64 ",%" PRId64 ",%d,\"", endings[process->ending],
          process->wall_s, process->cpu_s, process->memory.virtual_max_bytes,
          process->memory.rss_max_bytes, process->memory.stack_max_bytes, threads ? threads : 1);
  cpu_set_t cores = sz_usage_cores(usage);
  sz_print_cores(file, &cores);
  fputc('"', file);
}

void sz_print_thread(FILE *file, const struct sz_process *process, const struct sz_thread *thread) {
  static const char *const roles[] = {"program", "main", "runtime", "spy"};
  print_rank(file, process->rank);
  fprintf(file, "%d,%d,", process->pid, thread->id);
  print_name(file, thread->name);
  fprintf(file, "%s,%.3f,%.3f,%.3f,\"", roles[thread->role], thread->wall_s, thread->cpu_s,
          thread->queued_s);
  sz_print_cores(file, &thread->cores);
  fprintf(file, "\",%d", thread->usual_core);
}
