/* Cores that are wasted. The shares are of samples in which a thread was running or ready to, so a
 * busy machine does not hide a polling thread. */
#include "spy/watcher/notes.h"
#include "spy/watcher/text.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_SAMPLES = 5, NAMED_OF_EACH_KIND = 3 };
static const double WASTED_SHARE = 0.3;
static const double USUAL_CORE_SHARE = 0.6;
/* A thread that wakes often for a moment can be ready in many samples, yet use next to nothing. */
static const double LEAST_CPU_SHARE = 0.05;

static const struct {
  const char *name;
  const char *meaning;
} KINDS[] = {
    {"polling", "it burns a core by polling while it only waits for MPI"},
    {"helper", "this helper thread of the MPI library takes a core"},
    {"spinning", "it ran while the main thread only waited, and so burns a core by polling unless "
                 "it is a worker"},
};

static bool is_often(const struct sz_thread *thread, int samples, double share) {
  return samples >= FEWEST_SAMPLES && samples >= share * thread->samples;
}

const char *sz_thread_finding(const struct sz_thread *thread) {
  if (thread->role == SZ_SPY_THREAD || thread->cpu_s < LEAST_CPU_SHARE * thread->wall_s)
    return "";
  if (is_often(thread, thread->polling_samples, WASTED_SHARE))
    return "polling";
  if (thread->role == SZ_RUNTIME_THREAD)
    return is_often(thread, thread->running_samples, WASTED_SHARE) ? "helper" : "";
  return is_often(thread, thread->main_waits_samples, WASTED_SHARE) ? "spinning" : "";
}

static char *describe(const struct sz_process *process, const struct sz_thread *thread,
                      const char *meaning) {
  struct sz_words owner;
  struct sz_words name = {"the main thread"};
  if (process->rank == SZ_NO_RANK)
    snprintf(owner.text, sizeof owner.text, "%s", process->program);
  else
    snprintf(owner.text, sizeof owner.text, "rank %d", process->rank);
  if (thread->role != SZ_MAIN_THREAD)
    snprintf(name.text, sizeof name.text, "thread \"%s\" (%d)", thread->name, thread->id);
  return sz_format("%s of %s used %.2f s of CPU in %.2f s: %s", name.text, owner.text,
                   thread->cpu_s, thread->wall_s, meaning);
}

static void find_threads(struct sz_notes *notes, struct sz_usage *const *usages, int count,
                         const char *kind, const char *meaning) {
  int found = 0;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < usages[i]->process.thread_count; j++)
      if (strcmp(sz_thread_finding(&usages[i]->threads[j]), kind) == 0 &&
          ++found <= NAMED_OF_EACH_KIND)
        sz_notes_add(notes, kind, describe(&usages[i]->process, &usages[i]->threads[j], meaning));
  if (found > NAMED_OF_EACH_KIND)
    sz_notes_add(notes, kind,
                 sz_format("and %d more such threads, marked \"%s\" in threads.csv",
                           found - NAMED_OF_EACH_KIND, kind));
}

static bool ran_together(const struct sz_process *a, const struct sz_process *b) {
  return strcmp(a->kernel, b->kernel) == 0 && a->start_s < b->start_s + b->wall_s &&
         b->start_s < a->start_s + a->wall_s;
}

/* Each was on this core in most samples, so they were there at the same time. */
static bool met_on_one_core(const struct sz_thread *a, const struct sz_thread *b) {
  return a->usual_core == b->usual_core && is_often(a, a->usual_core_lead, USUAL_CORE_SHARE) &&
         is_often(b, b->usual_core_lead, USUAL_CORE_SHARE);
}

/* Marks the ranks that cannot leave the first one's cores, if they are more than those cores, or
 * else those that were seen on its core. Returns their number, and sets the cores. */
static int find_rivals(const struct sz_log *log, int first, bool *rivals, cpu_set_t *cores) {
  const struct sz_usage *own = log->ranks[first];
  int count = 0;
  *cores = sz_usage_cores(own);
  for (int i = 0; i < log->rank_count; i++) {
    rivals[i] = ran_together(&own->process, &log->ranks[i]->process);
    cpu_set_t both = rivals[i] ? sz_usage_cores(log->ranks[i]) : *cores;
    CPU_OR(&both, &both, cores);
    count += rivals[i] = rivals[i] && CPU_EQUAL(&both, cores);
  }
  if (count > CPU_COUNT(cores) && CPU_COUNT(cores) > 0)
    return count;
  CPU_ZERO(cores);
  CPU_SET((size_t)own->threads->usual_core, cores);
  count = 0;
  for (int i = 0; i < log->rank_count; i++)
    count += rivals[i] = ran_together(&own->process, &log->ranks[i]->process) &&
                         met_on_one_core(own->threads, log->ranks[i]->threads);
  return count;
}

static char *describe_rivals(const struct sz_log *log, const bool *rivals, const cpu_set_t *cores) {
  char *line = NULL;
  size_t length = 0;
  FILE *text = open_memstream(&line, &length);
  const char *separator = "ranks ";
  double queued_s = 0;
  for (int i = 0; i < log->rank_count; i++)
    if (rivals[i]) {
      fprintf(text, "%s%d", separator, log->ranks[i]->process.rank);
      separator = ", ";
      queued_s += log->ranks[i]->threads->queued_s;
    }
  fprintf(text, " share core%s ", CPU_COUNT(cores) > 1 ? "s" : "");
  sz_print_cores(text, cores);
  fprintf(text, ": together they waited %.2f s for their turn", queued_s);
  fclose(text);
  return line;
}

static void find_shared_cores(struct sz_notes *notes, const struct sz_log *log) {
  size_t count = (size_t)log->rank_count;
  bool *rivals = sz_resize(NULL, count, sizeof *rivals);
  bool *is_named = memset(sz_resize(NULL, count, sizeof *is_named), 0, count);
  int found = 0;
  for (int first = 0; first < log->rank_count; first++) {
    cpu_set_t cores;
    if (is_named[first] || find_rivals(log, first, rivals, &cores) < 2)
      continue;
    if (++found <= NAMED_OF_EACH_KIND)
      sz_notes_add(notes, "shared-cores", describe_rivals(log, rivals, &cores));
    for (size_t i = 0; i < count; i++)
      is_named[i] |= rivals[i];
  }
  if (found > NAMED_OF_EACH_KIND)
    sz_notes_add(notes, "shared-cores",
                 sz_format("and %d more groups of ranks share cores", found - NAMED_OF_EACH_KIND));
  free(is_named);
  free(rivals);
}

struct sz_notes sz_cpu_findings(const struct sz_log *log) {
  struct sz_notes notes = {0};
  if (*log->remarks[SZ_FOLDED]) /* its ranks are meant to share cores, and to wait for them */
    return notes;
  bool has_mpi = log->logged_count > 0;
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
    find_threads(&notes, has_mpi ? log->ranks : log->others,
                 has_mpi ? log->rank_count : log->other_count, KINDS[i].name, KINDS[i].meaning);
  find_shared_cores(&notes, log);
  return notes;
}
