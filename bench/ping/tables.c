#include "ping/tables.h"

#include "capture/wall_clock.h"

static const char *const KIND_NAMES[SZ_SERIES_KIND_COUNT] = {"grid", "timeout", "buffer", "late"};

void sz_ping_tables_open(struct sz_ping_tables *tables, const char *folder) {
  tables->epoch_s = sz_wall_epoch_s();
  sz_table_open(&tables->messages, folder, "ping",
                "series,size_bytes,slept_s,send_start_s,send_end_s,recv_start_s,recv_end_s");
  sz_table_open(&tables->exchanges, folder, "ping-exchanges",
                "series,send_start_s,send_end_s,peer_recv_end_s,peer_send_start_s,recv_end_s");
  sz_table_open(&tables->series, folder, "ping-series",
                "series,kind,size_bytes,sleep_latencies,messages,captured,stream_from_bytes,"
                "stream_to_bytes,sleep_s,wall_offset_s");
}

void sz_ping_tables_add(struct sz_ping_tables *tables, const struct sz_series *series,
                        bool is_captured) {
  const struct sz_series_order *order = &series->order;
  long number = ++tables->series_count;
  tables->message_count += order->messages;
  for (int i = 0; i < order->messages; i++) {
    const struct sz_span *send = &series->sender.calls[i];
    const struct sz_span *recv = &series->receiver.calls[i];
    double next_s = i + 1 < order->messages ? send[1].start_s : series->end_s;
    fprintf(tables->messages.file, "%ld,%d,%.9f,%.9f,%.9f,%.9f,%.9f\n", number, order->size_bytes,
            next_s - send->end_s, send->start_s, send->end_s, recv->start_s, recv->end_s);
  }
  for (int i = 0; i < SZ_SERIES_EXCHANGES; i++) {
    const struct sz_span *trip = &series->sender.exchanges[i];
    const struct sz_span *turn = &series->receiver.exchanges[i];
    fprintf(tables->exchanges.file, "%ld,%.9f,%.9f,%.9f,%.9f,%.9f\n", number, trip->start_s,
            series->exchange_sent_s[i], turn->start_s, turn->end_s, trip->end_s);
  }
  sz_table_flush(&tables->messages);
  sz_table_flush(&tables->exchanges);
  /* Last, so that a series listed here is whole in the others, even after a kill. */
  fprintf(tables->series.file, "%ld,%s,%d,%.10g,%d,%s,%lld,%lld,%.9f,%.9f\n", number,
          KIND_NAMES[order->kind], order->size_bytes, order->sleep_latencies, order->messages,
          is_captured ? "yes" : "no", series->stream_from_bytes, series->stream_to_bytes,
          order->sleep_s, sz_wall_offset_s(tables->epoch_s));
  sz_table_flush(&tables->series);
}

void sz_ping_tables_close(struct sz_ping_tables *tables, struct sz_metadata *metadata) {
  sz_table_finish(&tables->messages, metadata, "Samples");
  sz_table_finish(&tables->exchanges, metadata, "Samples-ping-exchanges");
  sz_table_finish(&tables->series, metadata, "Samples-ping-series");
}
