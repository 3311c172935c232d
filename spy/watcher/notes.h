/* What the user should know: findings about the program, and warnings about the log. */
#ifndef SZ_SPY_NOTES_H
#define SZ_SPY_NOTES_H

#include "spy/watcher/log.h"

enum { SZ_MOST_NOTES = 32 };

struct sz_notes {
  const char *codes[SZ_MOST_NOTES]; /* what programs read; docs/reference/spy.md lists them */
  char *lines[SZ_MOST_NOTES];
  int count;
};

/* Takes the line over. */
void sz_notes_add(struct sz_notes *notes, const char *code, char *line);
void sz_notes_free(struct sz_notes *notes);

/* "polling", "helper", "spinning" or "". */
const char *sz_thread_finding(const struct sz_thread *thread);

struct sz_notes sz_cpu_findings(const struct sz_log *log);
struct sz_notes sz_log_warnings(const struct sz_log *log);

#endif
