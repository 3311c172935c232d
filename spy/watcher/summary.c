#include "spy/watcher/summary.h"

#include "spy/watcher/notes.h"
#include "spy/watcher/tables.h"
#include "spy/watcher/text.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TABLES_VERSION = 1 };

struct summary {
  const struct sz_launch *launch;
  struct sz_log log;
  struct sz_notes findings;
  struct sz_notes warnings;
};

static const struct {
  const char *name;
  void (*print)(FILE *, const void *);
} TABLES[] = {
    {"resources.csv", sz_print_rank_resources},
    {"messages.csv", sz_print_messages},
    {"processes.csv", sz_print_other_resources},
    {"threads.csv", sz_print_threads},
    {"ranks.csv", sz_print_ranks},
    {"calls.csv", sz_print_calls},
    {"sizes.csv", sz_print_sizes},
    {"load.csv", sz_print_load},
};

/* They would pass for the new launch's. `--report` makes them from the records, which stay. */
static const char *const REPORT_FILES[] = {"trace.csv", "trace.paje", "trace.otf2", "report.html",
                                           "prediction.csv"};

static void print_notes(FILE *file, const char *key, const struct sz_notes *notes) {
  for (int i = 0; i < notes->count; i++)
    fprintf(file, "%s-%d: %s\nCode-%s-%d: %s\n", key, i + 1, notes->lines[i], key, i + 1,
            notes->codes[i]);
}

static long long count_wildcards(const struct sz_log *log) {
  long long count = 0;
  for (int i = 0; i < log->logged_count; i++)
    if (log->logged[i].record->version >= 3)
      count += log->logged[i].record->wildcards;
  return count;
}

static void print_metadata(FILE *file, const void *data) {
  const struct summary *summary = data;
  const struct sz_watch *watch = &summary->log.watch;
  fprintf(file, "Format-Version: %d\nSmpi-Zoo-Version: %s\nLaunch: %s\nCommand: %s\n",
          TABLES_VERSION, SZ_VERSION, summary->launch->name, watch->command);
  fprintf(file, "Ranks: %d\nElapsed-Seconds: %.3f\n", summary->log.world_size, watch->elapsed_s);
  if (*summary->log.remarks[SZ_LIBRARY_USED])
    fprintf(file, "MPI-Library: %s\n", summary->log.remarks[SZ_LIBRARY_USED]);
  if (*summary->log.remarks[SZ_ORIGIN])
    fprintf(file, "Origin: %s\n", summary->log.remarks[SZ_ORIGIN]);
  if (count_wildcards(&summary->log))
    fprintf(file, "Wildcard-Receives: %lld\n", count_wildcards(&summary->log));
  if (*summary->log.remarks[SZ_PROCESSOR_USED])
    fprintf(file, "Processor: %s\n", summary->log.remarks[SZ_PROCESSOR_USED]);
  if (watch->status != SZ_NO_STATUS)
    fprintf(file, "Exit-Status: %d\n",
            WIFEXITED(watch->status) ? WEXITSTATUS(watch->status) : 128 + WTERMSIG(watch->status));
  print_notes(file, "Finding", &summary->findings);
  print_notes(file, "Warning", &summary->warnings);
  fprintf(file, "Finished: %s\n", watch->has_ended ? "yes" : "no");
}

static struct sz_words peak_in_words(const struct sz_log *log, size_t field) {
  int64_t peak_bytes = 0;
  int rank = 0;
  for (int i = 0; i < log->rank_count; i++) {
    int64_t bytes = *(const int64_t *)((const char *)&log->ranks[i]->process.memory + field);
    if (bytes > peak_bytes) {
      peak_bytes = bytes;
      rank = log->ranks[i]->process.rank;
    }
  }
  struct sz_words words = {"unknown"};
  if (peak_bytes)
    snprintf(words.text, sizeof words.text, "%.20s (rank %d)",
             sz_bytes_in_words((double)peak_bytes).text, rank);
  return words;
}

static void say_traffic(const struct summary *summary) {
  const struct sz_log *log = &summary->log;
  struct sz_load sum = {0};
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_load *total = &log->logged[i].record->total;
    sum.time_ns += total->time_ns;
    sum.mpi_ns += total->mpi_ns;
    sum.messages += total->messages;
    sum.bytes += total->bytes;
  }
  if (log->logged_count == 0)
    sz_say("no MPI rank was seen; the tables are in %s", summary->launch->output);
  else
    sz_say("%d rank(s) sent %lld messages (%s), %.0f%% of the time in MPI; the tables are in %s",
           log->logged_count, (long long)sum.messages, sz_bytes_in_words((double)sum.bytes).text,
           100 * (double)sum.mpi_ns / (double)(sum.time_ns + 1), summary->launch->output);
}

static void say_closing_lines(const struct summary *summary, bool is_written) {
  const struct sz_log *log = &summary->log;
  for (int i = 0; i < summary->warnings.count; i++)
    sz_say("warning: %s", summary->warnings.lines[i]);
  for (int i = 0; i < summary->findings.count; i++)
    sz_say("%s", summary->findings.lines[i]);
  if (is_written)
    say_traffic(summary);
  if (log->rank_count > 0)
    sz_say("elapsed %.2f s, peak virtual %s, resident %s, stack %s", log->watch.elapsed_s,
           peak_in_words(log, offsetof(struct sz_memory, virtual_max_bytes)).text,
           peak_in_words(log, offsetof(struct sz_memory, rss_max_bytes)).text,
           peak_in_words(log, offsetof(struct sz_memory, stack_max_bytes)).text);
}

static bool write_tables(const struct summary *summary, int parts) {
  const char *output = summary->launch->output;
  bool has_trace = false;
  for (int i = 0; i < summary->log.logged_count; i++)
    has_trace |= summary->log.logged[i].record->events > 0;
  for (size_t i = 0; i < sizeof TABLES / sizeof *TABLES; i++)
    if (!sz_replace_file(output, TABLES[i].name, TABLES[i].print, &summary->log))
      return false;
  if (has_trace && parts & SZ_WITH_TRACE_TABLE &&
      !sz_replace_file(output, "trace.csv", sz_print_trace, &summary->log))
    return false;
  return sz_replace_file(output, "spy.meta", print_metadata, summary);
}

bool sz_summarise(const struct sz_launch *launch, int parts) {
  struct summary summary = {.launch = launch, .log = sz_log_read(launch->records)};
  summary.findings = sz_cpu_findings(&summary.log);
  summary.warnings = sz_log_warnings(&summary.log);
  bool is_written = write_tables(&summary, parts);
  if (!is_written && parts)
    sz_say("warning: cannot write the tables in %s: %s", launch->output, strerror(errno));
  if (parts & SZ_WITH_CLOSING_LINES)
    say_closing_lines(&summary, is_written);
  sz_notes_free(&summary.findings);
  sz_notes_free(&summary.warnings);
  sz_log_free(&summary.log);
  return is_written;
}

/* The launch that spy.meta names, or NULL. The caller frees it. */
static char *named_launch(const char *output) {
  char *path = sz_format("%s/spy.meta", output);
  FILE *file = fopen(path, "re");
  char name[256] = "";
  for (char line[2048]; file && !*name && fgets(line, sizeof line, file);)
    sscanf(line, "Launch: %255[A-Za-z0-9.-]", name);
  if (file)
    fclose(file);
  free(path);
  return *name ? sz_format("%s", name) : NULL;
}

void sz_forget_report(const char *output) {
  char *earlier = named_launch(output);
  for (size_t i = 0; earlier && i < sizeof REPORT_FILES / sizeof *REPORT_FILES; i++) {
    char *path = sz_format("%s/%s", output, REPORT_FILES[i]);
    unlink(path);
    free(path);
  }
  free(earlier);
}

bool sz_launch_reopen(struct sz_launch *launch, const char *output) {
  *launch = (struct sz_launch){.output = sz_format("%s", output), .name = named_launch(output)};
  if (!launch->name) {
    sz_say("%s holds no log of the spy: spy.meta is missing, or has no Launch line", output);
    return false;
  }
  launch->records = sz_format("%s/records/%s", output, launch->name);
  struct sz_log log = sz_log_read(launch->records);
  bool is_usable = log.rank_count > 0 && (log.logged_count > 0 || log.damaged_files == 0);
  if (!is_usable)
    sz_say("the records in %s are missing, garbled or of another version of smpi-zoo",
           launch->records);
  sz_log_free(&log);
  return is_usable;
}
