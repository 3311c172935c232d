#include "capture/carrier.h"

#include "common/simulated.h"
#include "core/messages.h"

#include <stddef.h>

enum { PROBES = 8, PROBE_BYTES = 200 };

static void send_probes(int rank) {
  char probe[PROBE_BYTES] = {0};
  for (int i = 0; i < PROBES; i++) {
    if (rank == 0) {
      sz_send(probe, PROBE_BYTES, 1, SZ_TAG_ORDER);
      sz_await_signal(1);
    } else {
      sz_receive(probe, PROBE_BYTES, 0, SZ_TAG_ORDER);
      sz_signal(0);
    }
  }
}

void sz_carrier_find(struct sz_carrier *carrier, int rank) {
  const struct sz_connection *items = carrier->all.items;
  long long before[SZ_MOST_CONNECTIONS] = {0};
  send_probes(rank);
  sz_connections_find(&carrier->all, rank);
  for (int i = 0; i < carrier->all.count; i++)
    before[i] = sz_connection_written_bytes(&items[i]);
  send_probes(rank);
  carrier->connection = NULL;
  carrier->absence = SZ_SIMULATED ? "a simulation has no packets"
                                  : "the messages go through shared memory or RDMA, which have no "
                                    "TCP packets; UCX_TLS=tcp,self or Open MPI's --mca btl "
                                    "tcp,self would use TCP";
  for (int i = 0; i < carrier->all.count && !carrier->connection; i++) {
    long long carried = sz_connection_written_bytes(&items[i]) - before[i];
    if (before[i] < 0)
      carrier->absence = "this kernel does not count a connection's bytes; Linux 4.1 and later do";
    else if (carried >= (long long)PROBES * PROBE_BYTES)
      carrier->connection = &items[i];
    else if (carried >= PROBE_BYTES)
      carrier->absence = "the messages are spread over several TCP connections; one interface in "
                         "UCX_NET_DEVICES or btl_tcp_if_include would keep them on one";
  }
}

void sz_carrier_record(const struct sz_carrier *carrier, struct sz_metadata *metadata) {
  const struct sz_connection *connection = carrier->connection;
  if (!connection)
    return;
  sz_metadata_set(metadata, "TCP-Addresses", "%s, %s", connection->local.address,
                  connection->remote.address);
  sz_metadata_set(metadata, "TCP-Ports", "%d, %d", connection->local.port, connection->remote.port);
  sz_metadata_set(metadata, "TCP-Segment-Bytes", "%d", sz_connection_segment_bytes(connection));
}
