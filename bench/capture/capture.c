#include "capture/capture.h"

#include "common/fail.h"
#include "common/simulated.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(SZ_HAS_PCAP) && !SZ_SIMULATED
#include <pcap/pcap.h>
#include <pcap/sll.h>

enum {
  MOST_HEADER_BYTES = 128, /* a link header, IPv6, and TCP with all its options */
  LARGEST_SNAPSHOT_BYTES = 262144,
};

struct sz_capture {
  char *path;
  char *interface;
  char *filter;
  int payload_bytes;
  int ring_bytes;
  pcap_t *listener;
  pcap_dumper_t *file;
  long packets;
  long drops;
};

static char *filter_for(const struct sz_connections *connections) {
  char *filter = NULL;
  size_t length = 0;
  FILE *text = open_memstream(&filter, &length);
  for (int i = 0; i < 2 * connections->count; i++) {
    const struct sz_connection *connection = &connections->items[i / 2];
    const struct sz_endpoint *from = i % 2 ? &connection->remote : &connection->local;
    const struct sz_endpoint *to = i % 2 ? &connection->local : &connection->remote;
    fprintf(text, "%s(src host %s and tcp src port %d and dst host %s and tcp dst port %d)",
            i ? " or " : "", from->address, from->port, to->address, to->port);
  }
  fclose(text);
  return filter;
}

static int set_filter(pcap_t *listener, const char *filter) {
  struct bpf_program program;
  if (pcap_compile(listener, &program, filter, 1, PCAP_NETMASK_UNKNOWN))
    return PCAP_ERROR;
  int status = pcap_setfilter(listener, &program);
  pcap_freecode(&program);
  return status;
}

static char *explain(const struct sz_capture *capture, pcap_t *listener, int status) {
  if (status != PCAP_ERROR_PERM_DENIED)
    return sz_format("libpcap cannot listen on %s (%s); a file from tcpdump serves as well, "
                     "through `smpi-zoo fit --pcap`",
                     capture->interface, pcap_geterr(listener));
  return sz_format("no right to listen on %s; an administrator can run `setcap cap_net_raw=ep` on "
                   "smpi-zoo-bench, or run tcpdump meanwhile and give you the file for `smpi-zoo "
                   "fit --pcap`",
                   capture->interface);
}

/* Returns NULL, or a message that the caller frees. */
static char *start_listening(struct sz_capture *capture) {
  char message[PCAP_ERRBUF_SIZE];
  pcap_t *listener = pcap_create(capture->interface, message);
  if (!listener)
    return sz_format("libpcap failed: %s", message);
  pcap_set_snaplen(listener, MOST_HEADER_BYTES + capture->payload_bytes);
  pcap_set_immediate_mode(listener, 1);
  pcap_set_buffer_size(listener, capture->ring_bytes);
  pcap_set_tstamp_precision(listener, PCAP_TSTAMP_PRECISION_NANO);
  int status = pcap_activate(listener);
  if (status >= 0)
    status = set_filter(listener, capture->filter);
  if (status >= 0)
    status = pcap_setnonblock(listener, 1, message);
  if (status >= 0) {
    capture->listener = listener;
    return NULL;
  }
  char *problem = explain(capture, listener, status);
  pcap_close(listener);
  return problem;
}

/* The filter lets only TCP through, straight after its IP header. */
static unsigned header_bytes(int link_type, const unsigned char *packet, unsigned bytes) {
  unsigned at = 0;
  if (link_type == DLT_EN10MB)
    at = bytes > 13 && packet[12] == 0x81 && packet[13] == 0 ? 18 : 14;
  else if (link_type == DLT_LINUX_SLL)
    at = SLL_HDR_LEN;
  if (at < bytes)
    at += packet[at] >> 4 == 4 ? 4 * (packet[at] & 15U) : 40;
  return at + 12 < bytes ? at + 4 * (unsigned)(packet[at + 12] >> 4) : bytes;
}

static void write_packet(unsigned char *context, const struct pcap_pkthdr *record,
                         const unsigned char *packet) {
  struct sz_capture *capture = (struct sz_capture *)context;
  struct pcap_pkthdr kept = *record;
  unsigned wanted = header_bytes(pcap_datalink(capture->listener), packet, record->caplen) +
                    (unsigned)capture->payload_bytes;
  if (kept.caplen > wanted)
    kept.caplen = wanted;
  pcap_dump((unsigned char *)capture->file, &kept, packet);
  capture->packets++;
}

void sz_capture_drain(struct sz_capture *capture) {
  if (!capture || !capture->listener)
    return;
  while (pcap_dispatch(capture->listener, -1, write_packet, (unsigned char *)capture) > 0)
    continue;
  if (pcap_dump_flush(capture->file))
    sz_fail("cannot write %s: %s", capture->path, strerror(errno));
}

void sz_capture_listen(struct sz_capture *capture, bool listens) {
  if (!capture || listens == (capture->listener != NULL))
    return;
  if (listens) { /* if it fails now, the analysis finds these samples without packets */
    free(start_listening(capture));
    return;
  }
  sz_capture_drain(capture);
  struct pcap_stat counts;
  if (pcap_stats(capture->listener, &counts) == 0)
    capture->drops += counts.ps_drop;
  pcap_close(capture->listener);
  capture->listener = NULL;
}

static void free_capture(struct sz_capture *capture) {
  free(capture->path);
  free(capture->interface);
  free(capture->filter);
  free(capture);
}

static char *open_file(struct sz_capture **opened, const struct sz_carrier *carrier,
                       int payload_bytes, int ring_bytes, const char *path) {
  struct sz_capture *capture = sz_allocate(1, sizeof *capture);
  int most_bytes = LARGEST_SNAPSHOT_BYTES - MOST_HEADER_BYTES;
  capture->path = sz_format("%s", path);
  capture->interface = sz_connection_interface(carrier->connection);
  capture->filter = filter_for(&carrier->all);
  capture->payload_bytes = payload_bytes < most_bytes ? payload_bytes : most_bytes;
  /* Every slot of the ring has the size of the largest snapshot. */
  capture->ring_bytes = payload_bytes > 200 ? 8 * ring_bytes : ring_bytes;
  char *problem = capture->interface ? start_listening(capture)
                                     : sz_format("no interface has the address %s",
                                                 carrier->connection->local.address);
  if (problem) {
    free_capture(capture);
    return problem;
  }
  FILE *file = fopen(path, "wbx");
  capture->file = file ? pcap_dump_fopen(capture->listener, file) : NULL;
  if (!capture->file)
    sz_fail("cannot create %s: %s", path, strerror(errno));
  *opened = capture;
  return NULL;
}

void sz_capture_close(struct sz_capture *capture, struct sz_metadata *metadata) {
  if (!capture)
    return;
  sz_capture_listen(capture, false);
  pcap_dump_close(capture->file);
  sz_metadata_set(metadata, "Capture-Interface", "%s", capture->interface);
  sz_metadata_set(metadata, "Capture-Filter", "%s", capture->filter);
  sz_metadata_set(metadata, "Capture-Packets", "%ld", capture->packets);
  sz_metadata_set(metadata, "Capture-Drops", "%ld", capture->drops);
  free_capture(capture);
}
#else
static char *open_file(struct sz_capture **opened, const struct sz_carrier *carrier,
                       int payload_bytes, int ring_bytes, const char *path) {
  (void)opened, (void)carrier, (void)payload_bytes, (void)ring_bytes, (void)path;
  return sz_format("this build has no libpcap; install it (Debian: libpcap-dev) and run make "
                   "again, or give a file from tcpdump to `smpi-zoo fit --pcap`");
}

void sz_capture_listen(struct sz_capture *capture, bool listens) { (void)capture, (void)listens; }

void sz_capture_drain(struct sz_capture *capture) { (void)capture; }

void sz_capture_close(struct sz_capture *capture, struct sz_metadata *metadata) {
  (void)capture, (void)metadata;
}
#endif

struct sz_capture *sz_capture_open(const struct sz_carrier *carrier,
                                   const struct sz_options *options, const char *name,
                                   int ring_bytes, struct sz_metadata *metadata) {
  struct sz_capture *capture = NULL;
  char *path = sz_format("%s/%s.pcap", options->output, name);
  char *problem = NULL;
  if (options->wants_no_capture)
    problem = sz_format("--no-capture turned it off");
  else if (!carrier->connection)
    problem = sz_format("%s", carrier->absence);
  else
    problem = open_file(&capture, carrier, options->capture_payload_bytes, ring_bytes, path);
  sz_metadata_set(metadata, "Capture", "%s", problem ? "no" : "yes");
  if (problem)
    sz_metadata_set(metadata, "Capture-Absence", "%s", problem);
  if (problem && !SZ_SIMULATED)
    fprintf(stderr, "%s: no packet capture: %s\n", name, problem);
  free(problem);
  free(path);
  return capture;
}
