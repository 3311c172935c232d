/* Reads the TCP packets between two addresses from the bytes of a pcap or pcapng file. It needs no
 * libpcap, so that any machine can analyse a capture, and no R, so that it is tested alone. */
#ifndef SZ_PACKETS_H
#define SZ_PACKETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sz_packet {
  double time_s; /* from the query's epoch */
  bool is_outbound;
  int source_port;
  int destination_port;
  uint32_t sequence;
  int identifier; /* IPv4's; 0 in IPv6 */
  int header_bytes;
  int payload_bytes; /* as sent, however little of it the file keeps */
};

struct sz_packet_query {
  size_t address_bytes;     /* 4 or 16 */
  uint8_t addresses[2][16]; /* outbound packets go from the first to the second */
  double epoch_s;
  void (*take)(void *context, const struct sz_packet *packet);
  void *context;
};

struct sz_packet_reading {
  size_t records;
  size_t unreadable; /* records cut inside their headers, or of an unknown link type */
  char problem[160]; /* empty, or why reading stopped: "is cut: ...", "is garbled: ..." */
};

/* Calls query->take for each packet, up to the first problem. Any bytes are safe to pass. */
struct sz_packet_reading sz_packets_read(const uint8_t *file, size_t bytes,
                                         const struct sz_packet_query *query);

/* One record of a capture: `kept` of the frame's `sent` bytes. */
struct sz_frame {
  uint32_t link_type;
  const uint8_t *data;
  size_t kept;
  size_t sent;
};

enum sz_frame_kind { SZ_FRAME_WANTED, SZ_FRAME_OTHER, SZ_FRAME_UNREADABLE };

/* Fills all of a wanted packet but its time. */
enum sz_frame_kind sz_frame_decode(const struct sz_frame *frame,
                                   const struct sz_packet_query *query, struct sz_packet *packet);

#endif
