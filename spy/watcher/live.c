#include "spy/watcher/live.h"

#include "spy/watcher/log.h"
#include "spy/watcher/text.h"

#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 10 };

/* Replaces the totals of `live`. Returns the rank that sent most since then, or SZ_NO_RANK. */
static int advance(struct sz_live *live, const struct sz_log *log) {
  size_t ranks = (size_t)log->world_size;
  int64_t *sent_bytes =
      memset(sz_resize(NULL, ranks, sizeof *sent_bytes), 0, ranks * sizeof *sent_bytes);
  live->sum = (struct sz_load){0};
  for (int i = 0; i < log->logged_count; i++) {
    const struct sz_load *total = &log->logged[i].record->total;
    live->sum.time_ns += total->time_ns;
    live->sum.mpi_ns += total->mpi_ns;
    live->sum.messages += total->messages;
    live->sum.bytes += total->bytes;
    live->sum.collective_bytes += total->collective_bytes;
    sent_bytes[log->ranks[i]->process.rank] += total->bytes;
  }
  int busiest = SZ_NO_RANK;
  int64_t most_bytes = 0;
  for (int rank = 0; rank < log->world_size; rank++) {
    int64_t bytes = sent_bytes[rank] - (rank < live->ranks ? live->sent_bytes[rank] : 0);
    if (bytes > most_bytes) {
      most_bytes = bytes;
      busiest = rank;
    }
  }
  free(live->sent_bytes);
  live->sent_bytes = sent_bytes;
  live->ranks = log->world_size;
  return busiest;
}

static char *describe_traffic(struct sz_live *live, const struct sz_log *log) {
  struct sz_load before = live->sum;
  int busiest = advance(live, log);
  double spent_ns = (double)(live->sum.time_ns - before.time_ns);
  if (spent_ns <= 0)
    return sz_format("no rank between MPI_Init and MPI_Finalize");
  double interval_s = spent_ns * 1e-9 * log->worlds / log->logged_count;
  double share = (double)(live->sum.mpi_ns - before.mpi_ns) / spent_ns;
  char bar[BAR_WIDTH + 1] = "";
  for (int i = 0; i < BAR_WIDTH; i++)
    bar[i] = i + 0.5 < share * BAR_WIDTH ? '#' : '.';
  struct sz_words sender = {""};
  if (busiest != SZ_NO_RANK)
    snprintf(sender.text, sizeof sender.text, " (most from rank %d)", busiest);
  return sz_format(
      "[%s] %3.0f%% in MPI, %.0f messages/s, %s/s%s, collectives %s/s", bar,
      share > 1 ? 100 : 100 * share, (double)(live->sum.messages - before.messages) / interval_s,
      sz_bytes_in_words((double)(live->sum.bytes - before.bytes) / interval_s).text, sender.text,
      sz_bytes_in_words((double)(live->sum.collective_bytes - before.collective_bytes) / interval_s)
          .text);
}

void sz_live_show(struct sz_live *live, const char *records) {
  struct sz_log log = sz_log_read(records);
  double rss_bytes = 0;
  for (int i = 0; i < log.logged_count; i++)
    rss_bytes += (double)log.ranks[i]->process.memory.rss_bytes;
  for (int i = 0; i < log.other_count && log.logged_count == 0; i++)
    if (log.others[i]->threads->is_alive)
      rss_bytes += (double)log.others[i]->process.memory.rss_bytes;
  char *traffic = describe_traffic(live, &log);
  sz_say("%4.0f s  %s, %s resident", log.watch.elapsed_s, traffic,
         sz_bytes_in_words(rss_bytes).text);
  free(traffic);
  sz_log_free(&log);
}
