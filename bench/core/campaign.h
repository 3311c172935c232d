/* The campaign's folder and its tables of samples. Only rank 0 writes. */
#ifndef SZ_CAMPAIGN_H
#define SZ_CAMPAIGN_H

#include "core/metadata.h"

#include <stdio.h>

struct sz_table {
  char *path;
  char *buffer;
  FILE *file; /* print rows here, outside timed regions, then flush */
};

/* Returns NULL, or why a new campaign cannot go there; the caller frees it. Creates nothing. */
char *sz_campaign_check(const char *folder);

/* The same, and creates the folder with its parents. */
char *sz_campaign_create(const char *folder);

/* Creates FOLDER/NAME.csv with its header line. Never replaces a file. */
void sz_table_open(struct sz_table *table, const char *folder, const char *name,
                   const char *header);
void sz_table_flush(struct sz_table *table);
void sz_table_close(struct sz_table *table);

/* Closes it, and records its rows under this key, so that a file that is cut later is noticed. The
 * key is "Samples" for the table that is named after its experiment, else "Samples-NAME". */
void sz_table_finish(struct sz_table *table, struct sz_metadata *metadata, const char *key);

#endif
