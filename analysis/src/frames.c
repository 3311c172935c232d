/* From a link's frame down to its TCP header. */
#include "packets.h"

#include <string.h>

enum { IPV4 = 0x0800, IPV6 = 0x86dd, VLAN = 0x8100, OUTER_VLAN = 0x88a8, TCP = 6, NO_TYPE = -1 };
enum { HOP_BY_HOP = 0, ROUTING = 43, DESTINATION_OPTIONS = 60, LARGEST_FRAME_BYTES = 1 << 30 };

/* The numbers are tcpdump.org's LINKTYPE_ values. */
static const struct link {
  uint32_t type;
  int protocol_at;
  size_t header_bytes;
} LINKS[] = {
    {1, 12, 14},       /* Ethernet */
    {113, 14, 16},     /* Linux cooked, from tcpdump -i any */
    {276, 0, 20},      /* its second version */
    {242, 40, 44},     /* IP over InfiniBand */
    {0, NO_TYPE, 4},   /* BSD loopback */
    {108, NO_TYPE, 4}, /* OpenBSD loopback */
    {101, NO_TYPE, 0}, /* raw IP */
    {228, NO_TYPE, 0}, /* raw IPv4 */
    {229, NO_TYPE, 0}, /* raw IPv6 */
};

struct datagram {
  size_t at; /* where its header starts in the frame */
  size_t header_bytes;
  size_t total_bytes; /* 0 if segmentation offload left the field empty */
  const uint8_t *addresses;
  size_t address_bytes;
  int identifier;
};

static int two_bytes(const uint8_t *at) { return at[0] << 8 | at[1]; }

static enum sz_frame_kind skip_link(const struct sz_frame *frame, size_t *at) {
  const struct link *link = LINKS;
  const struct link *end = LINKS + sizeof LINKS / sizeof *LINKS;
  while (link < end && link->type != frame->link_type)
    link++;
  if (link == end || frame->kept < link->header_bytes)
    return SZ_FRAME_UNREADABLE;
  *at = link->header_bytes;
  int protocol = link->protocol_at == NO_TYPE ? IPV4 : two_bytes(frame->data + link->protocol_at);
  for (; protocol == VLAN || protocol == OUTER_VLAN; *at += 4) {
    if (frame->kept < *at + 4)
      return SZ_FRAME_UNREADABLE;
    protocol = two_bytes(frame->data + *at + 2);
  }
  return protocol == IPV4 || protocol == IPV6 ? SZ_FRAME_WANTED : SZ_FRAME_OTHER;
}

static enum sz_frame_kind read_ipv4(const uint8_t *header, struct datagram *datagram) {
  datagram->header_bytes = 4 * (size_t)(header[0] & 15);
  datagram->total_bytes = (size_t)two_bytes(header + 2);
  datagram->identifier = two_bytes(header + 4);
  datagram->addresses = header + 12;
  datagram->address_bytes = 4;
  bool is_fragment = two_bytes(header + 6) & 0x3fff;
  if (datagram->header_bytes < 20)
    return SZ_FRAME_UNREADABLE;
  return header[9] == TCP && !is_fragment ? SZ_FRAME_WANTED : SZ_FRAME_OTHER;
}

static enum sz_frame_kind read_ipv6(const uint8_t *header, size_t kept, struct datagram *datagram) {
  size_t payload_bytes = (size_t)two_bytes(header + 4);
  datagram->header_bytes = 40;
  datagram->total_bytes = payload_bytes ? 40 + payload_bytes : 0;
  datagram->addresses = header + 8;
  datagram->address_bytes = 16;
  int next = header[6];
  while (next == HOP_BY_HOP || next == ROUTING || next == DESTINATION_OPTIONS) {
    if (kept < datagram->header_bytes + 2)
      return SZ_FRAME_UNREADABLE;
    next = header[datagram->header_bytes];
    datagram->header_bytes += 8 * (1 + (size_t)header[datagram->header_bytes + 1]);
  }
  return next == TCP ? SZ_FRAME_WANTED : SZ_FRAME_OTHER;
}

static enum sz_frame_kind read_ip(const struct sz_frame *frame, struct datagram *datagram) {
  const uint8_t *header = frame->data + datagram->at;
  size_t kept = frame->kept - datagram->at;
  if (kept >= 20 && header[0] >> 4 == 4)
    return read_ipv4(header, datagram);
  if (kept >= 40 && header[0] >> 4 == 6)
    return read_ipv6(header, kept, datagram);
  return SZ_FRAME_UNREADABLE;
}

static bool goes(const struct datagram *datagram, const uint8_t *from, const uint8_t *to) {
  size_t bytes = datagram->address_bytes;
  return !memcmp(datagram->addresses, from, bytes) &&
         !memcmp(datagram->addresses + bytes, to, bytes);
}

static enum sz_frame_kind read_tcp(const struct sz_frame *frame, const struct datagram *datagram,
                                   struct sz_packet *packet) {
  size_t at = datagram->at + datagram->header_bytes;
  if (frame->kept < at + 13)
    return SZ_FRAME_UNREADABLE;
  const uint8_t *header = frame->data + at;
  size_t payload_at = at + 4 * (size_t)(header[12] >> 4);
  /* The IP length first, since Ethernet pads short frames. */
  size_t end = datagram->total_bytes ? datagram->at + datagram->total_bytes : frame->sent;
  if (payload_at < at + 20 || payload_at > end || end > frame->sent || end > LARGEST_FRAME_BYTES)
    return SZ_FRAME_UNREADABLE;
  packet->source_port = two_bytes(header);
  packet->destination_port = two_bytes(header + 2);
  packet->sequence = (uint32_t)two_bytes(header + 4) << 16 | (uint32_t)two_bytes(header + 6);
  packet->identifier = datagram->identifier;
  packet->header_bytes = (int)payload_at;
  packet->payload_bytes = (int)(end - payload_at);
  return SZ_FRAME_WANTED;
}

enum sz_frame_kind sz_frame_decode(const struct sz_frame *frame,
                                   const struct sz_packet_query *query, struct sz_packet *packet) {
  struct datagram datagram = {0};
  enum sz_frame_kind kind = skip_link(frame, &datagram.at);
  if (kind == SZ_FRAME_WANTED)
    kind = read_ip(frame, &datagram);
  if (kind != SZ_FRAME_WANTED)
    return kind;
  if (datagram.address_bytes != query->address_bytes)
    return SZ_FRAME_OTHER;
  packet->is_outbound = goes(&datagram, query->addresses[0], query->addresses[1]);
  if (!packet->is_outbound && !goes(&datagram, query->addresses[1], query->addresses[0]))
    return SZ_FRAME_OTHER;
  return read_tcp(frame, &datagram, packet);
}
