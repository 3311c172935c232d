/* fuzz_packets SEED ROUNDS FILE...: a property test of the packet reader, for AddressSanitizer.
 * Every cut of a sound capture must give its first packets, and name the cut unless it falls
 * between records. Any garbling must give sane packets, and read nothing outside the file. */
#include "../../analysis/src/packets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE_BYTES = 1 << 16, MOST_PACKETS = 4096 };

struct packets {
  size_t count;
  uint32_t sequences[MOST_PACKETS];
};

static void require(bool holds, const char *property) {
  if (holds)
    return;
  fprintf(stderr, "failed: %s\n", property);
  exit(1);
}

static size_t below(size_t limit) { return (size_t)(drand48() * (double)limit); }

static void take(void *context, const struct sz_packet *packet) {
  struct packets *packets = context;
  require(packet->payload_bytes >= 0 && packet->header_bytes >= 40, "sizes are sane");
  require(packets->count < MOST_PACKETS, "a file holds no more packets than fit");
  packets->sequences[packets->count++] = packet->sequence;
}

static struct sz_packet_query query_for(struct packets *packets) {
  packets->count = 0;
  return (struct sz_packet_query){4, {{10, 0, 0, 1}, {10, 0, 0, 2}}, 0, take, packets};
}

/* Of exactly that size, so that the sanitizer sees a read one byte too far. */
static uint8_t *copy_of(const uint8_t *data, size_t bytes) {
  uint8_t *copy = malloc(bytes ? bytes : 1);
  require(copy, "there is memory");
  return memcpy(copy, data, bytes);
}

static struct sz_packet_reading read_copy(const uint8_t *file, size_t bytes,
                                          struct packets *found) {
  uint8_t *copy = copy_of(file, bytes);
  struct sz_packet_query query = query_for(found);
  struct sz_packet_reading reading = sz_packets_read(copy, bytes, &query);
  free(copy);
  require(found->count + reading.unreadable <= reading.records, "no record counts twice");
  return reading;
}

static void check_cuts(const uint8_t *file, size_t bytes) {
  static struct packets whole;
  static struct packets found;
  require(!*read_copy(file, bytes, &whole).problem && whole.count > 0, "the sound file is read");
  size_t silent_cuts = 0;
  for (size_t cut = 0; cut < bytes; cut++) {
    struct sz_packet_reading reading = read_copy(file, cut, &found);
    require(found.count < whole.count &&
                !memcmp(found.sequences, whole.sequences, found.count * sizeof(uint32_t)),
            "a cut file gives the first packets");
    require(!*reading.problem || strstr(reading.problem, "is cut"), "a cut is called a cut");
    silent_cuts += !*reading.problem;
  }
  require(silent_cuts <= whole.count + 1, "only a cut between records passes unnoticed");
}

static void garble(uint8_t *data, size_t bytes) {
  static const uint8_t edges[] = {0, 0, 1, 4, 6, 0x45, 0x60, 0x7f, 0x80, 0x81, 0xf0, 0xff};
  for (size_t changes = 1 + below(6); changes > 0; changes--)
    data[below(bytes)] = below(2) ? (uint8_t)below(256) : edges[below(sizeof edges)];
}

static void check_garbled_file(const uint8_t *file, size_t bytes) {
  static struct packets found;
  bytes = 1 + below(below(2) && bytes > 300 ? 300 : bytes);
  uint8_t *garbled = copy_of(file, bytes);
  garble(garbled, bytes);
  read_copy(garbled, bytes, &found);
  free(garbled);
}

/* Inside a file, a read past one frame would land unseen in the next record. */
static size_t check_garbled_frame(void) {
  static const uint8_t ipv4[54] = {[12] = 8, [14] = 0x45, [17] = 60, [23] = 6,   [26] = 10,
                                   [29] = 1, [30] = 10,   [33] = 2,  [46] = 0x50};
  static const uint8_t ipv6[86] = {[12] = 0x81, [16] = 0x86, [17] = 0xdd, [18] = 0x60, [26] = 10,
                                   [29] = 1,    [42] = 10,   [45] = 2,    [58] = 6,    [78] = 0x50};
  static const uint32_t links[] = {1, 1, 1, 1, 0, 101, 113, 242, 276, 9999};
  static struct packets found;
  bool is_ipv6 = below(2);
  size_t whole = is_ipv6 ? sizeof ipv6 : sizeof ipv4;
  size_t kept = below(2) ? whole : 1 + below(whole);
  uint8_t *data = copy_of(is_ipv6 ? ipv6 : ipv4, kept);
  garble(data, kept);
  struct sz_frame frame = {links[below(sizeof links / sizeof *links)], data, kept,
                           kept + below(99)};
  struct sz_packet_query query = query_for(&found);
  query.address_bytes = is_ipv6 ? 16 : 4;
  struct sz_packet packet = {0};
  if (sz_frame_decode(&frame, &query, &packet) == SZ_FRAME_WANTED) {
    take(&found, &packet);
    require((size_t)packet.header_bytes + (size_t)packet.payload_bytes <= frame.sent,
            "a packet fits in its frame");
  }
  free(data);
  return is_ipv6 ? found.count : 0;
}

int main(int argc, char **argv) {
  static uint8_t file[LARGEST_FILE_BYTES];
  require(argc > 3, "usage: fuzz_packets SEED ROUNDS FILE...");
  srand48(strtol(argv[1], NULL, 10));
  long rounds = strtol(argv[2], NULL, 10);
  size_t ipv6_packets = 0;
  for (int i = 3; i < argc; i++) {
    FILE *stream = fopen(argv[i], "rb");
    require(stream, "the file opens");
    size_t bytes = fread(file, 1, sizeof file, stream);
    fclose(stream);
    check_cuts(file, bytes);
    for (long round = 0; round < rounds; round++) {
      check_garbled_file(file, bytes);
      ipv6_packets += check_garbled_frame();
    }
  }
  require(ipv6_packets > 0, "some IPv6 frames are decoded");
  printf("passed %ld rounds on each of %d files\n", rounds, argc - 3);
  return 0;
}
