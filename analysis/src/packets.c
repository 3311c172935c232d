/* The two file formats, in either byte order. */
#include "packets.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const uint32_t MICROSECOND_MAGIC = 0xa1b2c3d4;
static const uint32_t NANOSECOND_MAGIC = 0xa1b23c4d;
static const uint32_t BYTE_ORDER_MAGIC = 0x1a2b3c4d;

enum { FILE_HEADER_BYTES = 24, RECORD_HEADER_BYTES = 16, LARGEST_RECORD_BYTES = 1 << 24 };
enum { SECTION = 0x0a0d0d0a, INTERFACE = 1, OLD_PACKET = 2, SIMPLE_PACKET = 3, PACKET = 6 };
enum { RESOLUTION_OPTION = 9, OFFSET_OPTION = 14, MOST_INTERFACES = 256 };

struct interface {
  uint32_t link_type;
  uint64_t ticks_per_s;
  double offset_s;
};

struct reader {
  const uint8_t *file;
  size_t bytes;
  size_t at; /* the start of the current record or block */
  bool is_big_endian;
  const struct sz_packet_query *query;
  struct sz_packet_reading reading;
  uint32_t interface_count;
  struct interface interfaces[MOST_INTERFACES];
};

static uint64_t number(const struct reader *reader, size_t from, size_t bytes) {
  const uint8_t *digits = reader->file + reader->at + from;
  uint64_t value = 0;
  for (size_t i = 0; i < bytes; i++)
    value = value << 8 | digits[reader->is_big_endian ? i : bytes - 1 - i];
  return value;
}

static uint32_t word(const struct reader *reader, size_t from) {
  return (uint32_t)number(reader, from, 4);
}

/* Sets the byte order to the one in which the word reads as `magic`, if there is one. */
static bool has_magic(struct reader *reader, size_t from, uint32_t magic) {
  if (word(reader, from) != magic)
    reader->is_big_endian = !reader->is_big_endian;
  return word(reader, from) == magic;
}

static bool has_room(struct reader *reader, size_t bytes) {
  size_t left = reader->bytes - reader->at;
  if (left < bytes)
    snprintf(reader->reading.problem, sizeof reader->reading.problem,
             "is cut: after %zu packets, %zu bytes were expected at byte %zu and %zu are left",
             reader->reading.records, bytes, reader->at, left);
  return left >= bytes;
}

static bool garbled(struct reader *reader, const char *fault) {
  snprintf(reader->reading.problem, sizeof reader->reading.problem,
           "is garbled: after %zu packets, the record at byte %zu has %s", reader->reading.records,
           reader->at, fault);
  return false;
}

static void offer(struct reader *reader, const struct sz_frame *frame, double whole_s,
                  double part_s) {
  struct sz_packet packet = {.time_s = whole_s - reader->query->epoch_s + part_s};
  enum sz_frame_kind kind = sz_frame_decode(frame, reader->query, &packet);
  reader->reading.records++;
  reader->reading.unreadable += kind == SZ_FRAME_UNREADABLE;
  if (kind == SZ_FRAME_WANTED)
    reader->query->take(reader->query->context, &packet);
}

static bool read_record(struct reader *reader, uint32_t link_type, double ticks_per_s) {
  if (!has_room(reader, RECORD_HEADER_BYTES))
    return false;
  struct sz_frame frame = {link_type, reader->file + reader->at + RECORD_HEADER_BYTES,
                           word(reader, 8), word(reader, 12)};
  if (frame.kept > LARGEST_RECORD_BYTES || frame.kept > frame.sent || frame.sent == 0)
    return garbled(reader, "an impossible length");
  if (word(reader, 4) >= ticks_per_s)
    return garbled(reader, "an impossible time");
  if (!has_room(reader, RECORD_HEADER_BYTES + frame.kept))
    return false;
  offer(reader, &frame, word(reader, 0), word(reader, 4) / ticks_per_s);
  reader->at += RECORD_HEADER_BYTES + frame.kept;
  return true;
}

static void read_pcap(struct reader *reader, double ticks_per_s) {
  if (!has_room(reader, FILE_HEADER_BYTES))
    return;
  uint32_t link_type = word(reader, 20) & 0xffff;
  reader->at = FILE_HEADER_BYTES;
  while (reader->at < reader->bytes && read_record(reader, link_type, ticks_per_s))
    continue;
}

/* A power of ten, or of two if the top bit is set. 0 if 64 bits cannot hold it. */
static uint64_t ticks_per_s(uint64_t resolution) {
  if (resolution >= 128)
    return resolution < 128 + 64 ? (uint64_t)1 << (resolution - 128) : 0;
  return resolution < 20 ? (uint64_t)pow(10, (double)resolution) : 0;
}

/* `end` is where the block's closing length starts. */
static bool read_interface(struct reader *reader, size_t end) {
  if (end < 16 || reader->interface_count == MOST_INTERFACES)
    return garbled(reader, "an impossible interface");
  struct interface interface = {(uint32_t)number(reader, 8, 2), 1000000, 0};
  for (size_t option = 16; option + 4 <= end;) {
    uint64_t code = number(reader, option, 2);
    size_t bytes = (size_t)number(reader, option + 2, 2);
    if (option + 4 + bytes > end)
      return garbled(reader, "an option that overruns it");
    if (code == RESOLUTION_OPTION && bytes == 1)
      interface.ticks_per_s = ticks_per_s(number(reader, option + 4, 1));
    if (code == OFFSET_OPTION && bytes == 8)
      interface.offset_s = (double)(int64_t)number(reader, option + 4, 8);
    option += 4 + (bytes + 3) / 4 * 4;
  }
  reader->interfaces[reader->interface_count++] = interface;
  return interface.ticks_per_s || garbled(reader, "an impossible time resolution");
}

static bool read_packet_block(struct reader *reader, size_t end, size_t index_bytes) {
  enum { FRAME_AT = 28 };
  if (end < FRAME_AT || word(reader, 20) > end - FRAME_AT || word(reader, 20) > word(reader, 24))
    return garbled(reader, "an impossible length");
  uint64_t index = number(reader, 8, index_bytes);
  if (index >= reader->interface_count)
    return garbled(reader, "an unknown interface");
  const struct interface *interface = &reader->interfaces[index];
  struct sz_frame frame = {interface->link_type, reader->file + reader->at + FRAME_AT,
                           word(reader, 20), word(reader, 24)};
  uint64_t ticks = (uint64_t)word(reader, 12) << 32 | word(reader, 16);
  uint64_t whole_s = ticks / interface->ticks_per_s;
  offer(reader, &frame, (double)whole_s + interface->offset_s,
        (double)(ticks % interface->ticks_per_s) / (double)interface->ticks_per_s);
  return true;
}

static bool read_block(struct reader *reader) {
  if (!has_room(reader, 12))
    return false;
  uint32_t type = word(reader, 0);
  if (type == SECTION && !has_magic(reader, 8, BYTE_ORDER_MAGIC))
    return garbled(reader, "no byte order");
  size_t bytes = word(reader, 4);
  if (bytes < 12 || bytes % 4 || bytes > LARGEST_RECORD_BYTES)
    return garbled(reader, "an impossible length");
  if (!has_room(reader, bytes))
    return false;
  if (word(reader, bytes - 4) != bytes)
    return garbled(reader, "two different lengths");
  bool is_sound = true;
  if (type == SECTION) {
    reader->interface_count = 0;
  } else if (type == INTERFACE) {
    is_sound = read_interface(reader, bytes - 4);
  } else if (type == PACKET || type == OLD_PACKET) {
    is_sound = read_packet_block(reader, bytes - 4, type == PACKET ? 4 : 2);
  } else if (type == SIMPLE_PACKET) { /* it has no time */
    reader->reading.records++;
    reader->reading.unreadable++;
  }
  reader->at += bytes;
  return is_sound;
}

struct sz_packet_reading sz_packets_read(const uint8_t *file, size_t bytes,
                                         const struct sz_packet_query *query) {
  struct reader reader = {.file = file, .bytes = bytes, .query = query};
  if (!has_room(&reader, 4))
    return reader.reading;
  if (has_magic(&reader, 0, MICROSECOND_MAGIC))
    read_pcap(&reader, 1e6);
  else if (has_magic(&reader, 0, NANOSECOND_MAGIC))
    read_pcap(&reader, 1e9);
  else if (word(&reader, 0) == SECTION)
    while (reader.at < bytes && read_block(&reader))
      continue;
  else
    snprintf(reader.reading.problem, sizeof reader.reading.problem, "%s",
             memcmp(file, "\x1f\x8b", 2) == 0
                 ? "is compressed: unpack it with gunzip first"
                 : "is garbled, or no pcap or pcapng file: `tcpdump -w FILE` writes one");
  return reader.reading;
}
