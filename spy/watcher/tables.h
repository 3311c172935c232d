/* The log as tables of text. docs/reference/spy.md describes their columns. */
#ifndef SZ_SPY_TABLES_H
#define SZ_SPY_TABLES_H

#include "spy/watcher/log.h"

/* Each takes a struct sz_log, and suits sz_replace_file. */
void sz_print_messages(FILE *file, const void *data);
void sz_print_calls(FILE *file, const void *data);
void sz_print_sizes(FILE *file, const void *data);
void sz_print_load(FILE *file, const void *data);
void sz_print_ranks(FILE *file, const void *data);
void sz_print_trace(FILE *file, const void *data);
void sz_print_rank_resources(FILE *file, const void *data);
void sz_print_other_resources(FILE *file, const void *data);
void sz_print_threads(FILE *file, const void *data);

#endif
