#include "spy/watcher/family.h"

#include "spy/watcher/text.h"

#include <stdlib.h>
#include <string.h>

/* A second of CPU counts as much as 100 MB. */
static double importance(const struct sz_relative *relative) {
  const struct sz_process *process = &relative->usage.process;
  return relative->is_rank ? 0 : (double)process->memory.rss_max_bytes + 1e8 * process->cpu_s;
}

/* NULL if there is no room. */
static struct sz_relative *find_or_add(struct sz_family *family, const struct sz_process *process) {
  struct sz_relative *least = NULL;
  for (struct sz_relative *one = family->relatives; one < family->relatives + family->count;
       one++) {
    if (one->usage.process.pid == process->pid && one->usage.process.start_s == process->start_s)
      return one;
    if (!one->is_alive && (!least || importance(one) < importance(least)))
      least = one;
  }
  if (family->count < SZ_MOST_RELATIVES)
    least = &family->relatives[family->count++];
  if (least) {
    least->usage.process = *process;
    least->usage.process.rank = family->rank;
    least->usage.process.thread_count = 0;
    least->is_rank = false;
  }
  return least;
}

static void visit_children(const char *task, void *family) {
  char *path = sz_format("%s/children", task);
  FILE *file = fopen(path, "re");
  char *word = NULL;
  size_t room = 0;
  while (file && getdelim(&word, &room, ' ', file) > 0)
    sz_family_sample(family, (int)strtol(word, NULL, 10));
  if (file)
    fclose(file);
  free(word);
  free(path);
}

void sz_family_sample(struct sz_family *family, int root) {
  struct sz_process process;
  struct sz_relative *relative =
      root > 0 && sz_process_open(&process, root) ? find_or_add(family, &process) : NULL;
  if (relative && relative->is_rank)
    return;
  if (relative) {
    relative->is_alive = sz_usage_sample(&relative->usage, root);
    sz_usage_tally(&relative->usage);
  }
  char *tasks = sz_format("/proc/%d/task", root);
  sz_visit_files(tasks, "*", visit_children, family);
  free(tasks);
}

void sz_family_sample_memory(struct sz_family *family) {
  for (struct sz_relative *one = family->relatives; one < family->relatives + family->count;
       one++) {
    if (one->is_alive)
      one->is_alive = sz_memory_sample(&one->usage.process.memory, one->usage.process.pid);
    one->usage.threads->is_alive &= one->is_alive;
  }
}

static void raise_peak(int64_t *peak, int64_t value) { *peak = value > *peak ? value : *peak; }

void sz_family_hear(struct sz_family *family, const struct sz_process *process) {
  struct sz_relative *relative = find_or_add(family, process);
  if (!relative)
    return;
  struct sz_process *known = &relative->usage.process;
  memcpy(known->program, process->program, sizeof known->program);
  known->ending = process->ending;
  known->wall_s = process->wall_s;
  known->cpu_s = process->cpu_s;
  raise_peak(&known->memory.virtual_max_bytes, process->memory.virtual_max_bytes);
  raise_peak(&known->memory.rss_max_bytes, process->memory.rss_max_bytes);
  raise_peak(&known->memory.stack_max_bytes, process->memory.stack_max_bytes);
  relative->is_rank = process->ending == SZ_UNSEEN_END;
  relative->is_alive = false;
}
