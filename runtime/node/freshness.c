#include "node/freshness.h"

#include "accounting/account.h"
#include "common/fail.h"
#include "common/trace.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { REMEMBERED_BUFFERS = 61, SAMPLED_BYTES = 509, COMPARED_BYTES = 1 << 16 };

/* No core writes faster, and no cache keeps more. */
static const double WRITTEN_BYTES_PER_S = 2e10;
static const double MOST_WRITTEN_BYTES = 64e6;

struct buffer {
  uintptr_t key;
  uint64_t fingerprint;
};

static struct writer {
  struct buffer buffers[REMEMBERED_BUFFERS];
  double computed_s, written_bytes;
  int last_flag; /* as the last message was, or as a trace says that the next will be */
} * writers;

void sz_freshness_open(void) { writers = sz_allocate((size_t)sz_rank_count, sizeof *writers); }

/* An odd step meets every byte of a number, and so those that change. */
static uint64_t fingerprint(const unsigned char *data, size_t bytes) {
  uint64_t hash = 1;
  for (size_t at = 0; at < bytes; at += bytes / SAMPLED_BYTES | 1)
    hash = hash * 1099511628211U + data[at];
  return hash;
}

/* A buffer of one value throughout is a benchmark's, and counts only once it is seen to change. */
static bool has_changed(struct writer *writer, const void *address, const unsigned char *packed,
                        size_t bytes) {
  uintptr_t key = (uintptr_t)address + bytes;
  struct buffer *buffer = &writer->buffers[key % REMEMBERED_BUFFERS];
  struct buffer earlier = *buffer;
  *buffer = (struct buffer){key, fingerprint(packed, bytes)};
  if (earlier.key == key)
    return earlier.fingerprint != buffer->fingerprint;
  return memcmp(packed, packed + 1, (size_t)fmin((double)bytes, COMPARED_BYTES) - 1) != 0;
}

static bool had_time_to_write(struct writer *writer, const struct sz_rank *rank, double bytes) {
  double computed_s = sz_account_computed_s(rank);
  writer->written_bytes += (computed_s - writer->computed_s) * WRITTEN_BYTES_PER_S;
  writer->written_bytes = fmin(writer->written_bytes, MOST_WRITTEN_BYTES);
  writer->computed_s = computed_s;
  bool had_time = writer->written_bytes >= bytes;
  writer->written_bytes -= had_time ? bytes : 0;
  return had_time;
}

int sz_freshness_take_flag(const struct sz_rank *rank) {
  int flag = writers[rank->number].last_flag;
  writers[rank->number].last_flag = 0;
  return flag;
}

void smpi_zoo_send_as(int flags) {
  writers[sz_self()->number].last_flag = flags & (SZ_FLAG_FRESH | SZ_FLAG_CLEAN);
}

double sz_freshness_s(const struct sz_rank *from, enum sz_path path, const void *address,
                      const void *content, double bytes) {
  if (!sz_path(path)->freshness.is_given || bytes == 0)
    return 0;
  struct writer *writer = &writers[from->number];
  bool is_fresh = writer->last_flag == SZ_FLAG_FRESH;
  if (!sz_parameters->trace) {
    is_fresh = content && has_changed(writer, address, content, (size_t)bytes);
    writer->last_flag = is_fresh ? SZ_FLAG_FRESH : SZ_FLAG_CLEAN;
  } else if (!writer->last_flag) {
    is_fresh = had_time_to_write(writer, from, bytes);
  }
  if (!is_fresh)
    return 0;
  return fmax(sz_curve_s(&sz_path(path)->freshness.fresh, bytes) -
                  sz_curve_s(&sz_path(path)->freshness.clean, bytes),
              0);
}
