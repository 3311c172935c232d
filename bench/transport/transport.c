#include "transport/transport.h"

#include "capture/connections.h"
#include "common/fail.h"
#include "common/simulated.h"
#include "core/messages.h"
#include "transport/devices.h"
#include "transport/locked_memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Libraries send small and large messages on different paths, and spread large ones over rails. */
enum { MICE, ELEPHANT, BURST_COUNT };
static const struct burst {
  int messages;
  int bytes;
} BURSTS[BURST_COUNT] = {{256, 200}, {1, 1 << 18}};

/* A device carried a burst if it sent this part of it. */
static const double CARRIED_PART = 0.1;

/* A port counts for the whole node, file systems included, so it must move with every burst. */
enum { PORT_REPEATS = 3 };

/* Linux answers from a copy of a port's counters that is up to 10 ms old. */
static const double STALE_COUNTERS_S = 0.012;

static const double LARGEST_PACKET_BYTES = 4096;

struct probe {
  struct sz_run *run;
  struct sz_connections connections;
  struct sz_devices ports;
  struct sz_devices used;
  double packets_per_mouse; /* of the ports */
  bool has_uncounted;       /* no counter saw one of the bursts */
};

static void send_burst(const struct sz_run *run, struct burst burst) {
  if (run->world.rank == 1) {
    sz_await_signal(0);
    for (int i = 0; i < burst.messages; i++)
      sz_receive(run->incoming, burst.bytes, 0, SZ_TAG_PAYLOAD);
    sz_signal(0);
    return;
  }
  sz_signal(1);
  for (int i = 0; i < burst.messages; i++)
    sz_send(run->outgoing, burst.bytes, 1, SZ_TAG_PAYLOAD);
  sz_await_signal(1);
}

static void add_used(struct sz_devices *used, struct sz_device device) {
  for (int i = 0; i < used->count; i++)
    if (strcmp(used->items[i].name, device.name) == 0)
      return;
  if (used->count < SZ_MOST_DEVICES)
    used->items[used->count++] = device;
}

/* A socket's count is this process's own, and so leaves no doubt. */
static bool passes_sockets(struct probe *probe, struct burst burst) {
  const struct sz_connection *items = probe->connections.items;
  long long before[SZ_MOST_CONNECTIONS] = {0};
  for (int i = 0; i < probe->connections.count; i++)
    before[i] = sz_connection_written_bytes(&items[i]);
  send_burst(probe->run, burst);
  bool passes = false;
  for (int i = 0; i < probe->connections.count; i++) {
    double bytes = (double)(sz_connection_written_bytes(&items[i]) - before[i]);
    if (bytes < CARRIED_PART * burst.messages * burst.bytes)
      continue;
    char *name = sz_connection_interface(&items[i]);
    add_used(&probe->used, sz_interface_read(SZ_DEVICES_ROOT, name ? name : "unknown"));
    free(name);
    passes = true;
  }
  return passes;
}

/* What each port sent, in a span that holds the burst if there is one. */
static struct sz_devices count_span(const struct sz_run *run, const struct burst *burst) {
  struct sz_devices before, sent;
  sz_sleep(STALE_COUNTERS_S);
  sz_ports_read(SZ_DEVICES_ROOT, &before);
  if (burst)
    send_burst(run, *burst);
  sz_sleep(STALE_COUNTERS_S);
  sz_ports_read(SZ_DEVICES_ROOT, &sent);
  for (int i = 0; i < sent.count && i < before.count; i++) {
    sent.items[i].sent_bytes -= before.items[i].sent_bytes;
    sent.items[i].sent_packets -= before.items[i].sent_packets;
  }
  return sent;
}

static double sent_bytes(const struct sz_device *port) {
  return isnan(port->sent_bytes) ? port->sent_packets * LARGEST_PACKET_BYTES : port->sent_bytes;
}

static bool passes_ports(struct probe *probe, const struct burst *burst) {
  int votes[SZ_MOST_DEVICES] = {0};
  double packets = INFINITY;
  for (int repeat = 0; repeat < PORT_REPEATS; repeat++) {
    struct sz_devices idle = count_span(probe->run, NULL);
    struct sz_devices busy = count_span(probe->run, burst);
    double all_packets = 0;
    for (int i = 0; i < busy.count && i < idle.count; i++) {
      bool has_moved = sent_bytes(&busy.items[i]) - sent_bytes(&idle.items[i]) >=
                       CARRIED_PART * burst->messages * burst->bytes;
      votes[i] += has_moved;
      all_packets += has_moved ? busy.items[i].sent_packets : 0;
    }
    packets = fmin(packets, all_packets);
  }
  bool passes = false;
  for (int i = 0; i < probe->ports.count; i++)
    if (votes[i] == PORT_REPEATS) {
      add_used(&probe->used, probe->ports.items[i]);
      passes = true;
    }
  if (passes && burst == &BURSTS[MICE])
    probe->packets_per_mouse = packets / burst->messages;
  return passes;
}

/* Ranks 0 and 1 call it, and only rank 0 learns. TCP comes first, since IPoIB moves ports too. */
static void find_devices(struct probe *probe) {
  int rank = probe->run->world.rank;
  for (const struct burst *burst = BURSTS; burst < BURSTS + BURST_COUNT; burst++) {
    send_burst(probe->run, *burst); /* a library may connect only now */
    sz_connections_find(&probe->connections, rank);
    bool is_counted = passes_sockets(probe, *burst);
    bool tries_ports = !is_counted && probe->ports.count > 0;
    if (rank == 0)
      sz_send(&tries_ports, sizeof tries_ports, 1, SZ_TAG_ORDER);
    else
      sz_receive(&tries_ports, sizeof tries_ports, 0, SZ_TAG_ORDER);
    if (tries_ports)
      is_counted = passes_ports(probe, burst);
    probe->has_uncounted |= !is_counted;
  }
}

static void record_devices(const struct probe *probe, struct sz_metadata *metadata) {
  const struct sz_devices *used = &probe->used;
  const char *uncounted =
      sz_world_share_machine(&probe->run->world, 0, 1) ? "shared memory" : "unknown";
  const char *first = used->count ? used->items[0].transport : uncounted;
  const char *second = probe->has_uncounted ? uncounted : used->items[used->count - 1].transport;
  if (strcmp(first, second) == 0)
    sz_metadata_set(metadata, "Transport", "%s", first);
  else
    sz_metadata_set(metadata, "Transport", "%s and %s", first, second);
  if (used->count == 0)
    return;
  char *names = sz_devices_names(used);
  sz_metadata_set(metadata, "Device", "%s", names);
  free(names);
  double bits_per_s = 0;
  for (int i = 0; i < used->count; i++)
    bits_per_s += used->items[i].bits_per_s;
  if (bits_per_s > 0)
    sz_metadata_set(metadata, "Device-Bits-Per-Second", "%.0f", bits_per_s);
  if (isfinite(probe->packets_per_mouse))
    sz_metadata_set(metadata, "Packets-Per-Mouse", "%.3f", probe->packets_per_mouse);
}

static void warn_of_idle_device(const struct probe *probe, struct sz_metadata *metadata) {
  struct sz_devices interfaces;
  sz_interfaces_read(SZ_DEVICES_ROOT, &interfaces);
  const struct sz_device *idle = sz_faster_device(&probe->used, &probe->ports, &interfaces);
  if (!idle)
    return;
  char *text = sz_format("the messages went over %s on %s, while the faster %s on %s lay idle. If "
                         "that is the network to calibrate, check UCX_TLS, UCX_NET_DEVICES, "
                         "FI_PROVIDER and --mca pml, and that this MPI was built for it",
                         probe->used.items[0].transport, probe->used.items[0].name, idle->transport,
                         idle->name);
  sz_metadata_warn(metadata, "faster_device_idle", text);
  free(text);
}

static void record_locked_memory(double bytes, bool has_ports, struct sz_metadata *metadata) {
  if (isinf(bytes))
    sz_metadata_set(metadata, "Locked-Memory-Bytes", "none");
  else
    sz_metadata_set(metadata, "Locked-Memory-Bytes", "%.0f", bytes);
  if (!has_ports || !sz_is_little_locked_memory(bytes))
    return;
  char *text = sz_format("a rank may lock only %.0f KiB of memory, so MPI may have avoided RDMA or "
                         "copied its messages. Run `ulimit -l unlimited` before the launch, or see "
                         "`smpi-zoo doctor`",
                         bytes / 1024);
  sz_metadata_warn(metadata, "little_locked_memory", text);
  free(text);
}

void sz_transport_record(struct sz_run *run) {
  if (SZ_SIMULATED)
    return;
  struct probe probe = {.run = run, .packets_per_mouse = NAN};
  double own_bytes = sz_locked_memory_bytes(), locked_bytes = 0;
  MPI_Reduce(&own_bytes, &locked_bytes, 1, MPI_DOUBLE, MPI_MIN, 0, sz_comm);
  if (run->world.rank < 2) {
    sz_set_yielding(true);
    sz_run_reserve(run, BURSTS[ELEPHANT].bytes);
    sz_ports_read(SZ_DEVICES_ROOT, &probe.ports);
    find_devices(&probe);
    sz_set_yielding(false);
  }
  sz_announce(&(char){0}, 1, SZ_TAG_TURN); /* the others idle */
  if (run->world.rank != 0)
    return;
  record_devices(&probe, &run->metadata);
  warn_of_idle_device(&probe, &run->metadata);
  record_locked_memory(locked_bytes, probe.ports.count > 0 && probe.used.count > 0, &run->metadata);
}
