/* Ping's three tables of samples: ping.csv, ping-exchanges.csv and ping-series.csv. */
#ifndef SZ_TABLES_H
#define SZ_TABLES_H

#include "core/campaign.h"
#include "ping/series.h"

struct sz_ping_tables {
  struct sz_table messages;
  struct sz_table exchanges;
  struct sz_table series;
  long epoch_s; /* the wall clock counts from here */
  long series_count;
  long message_count;
};

void sz_ping_tables_open(struct sz_ping_tables *tables, const char *folder);
void sz_ping_tables_add(struct sz_ping_tables *tables, const struct sz_series *series,
                        bool is_captured);
void sz_ping_tables_close(struct sz_ping_tables *tables, struct sz_metadata *metadata);

#endif
