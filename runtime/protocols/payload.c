#include "protocols/payload.h"

#include "common/fail.h"
#include "kernel/kernel.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sz_is_folded(const void *data) { return sz_kernel_is_folded(data); }

static bool is_real(const void *data) { return data && !sz_is_folded(data); }

static bool is_predefined(MPI_Datatype type) {
  int counts[3];
  int combiner = 0;
  PMPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
  return combiner == MPI_COMBINER_NAMED;
}

double sz_payload_bytes(int count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0)
    PMPI_Type_size_x(type, &size);
  return (double)count * (double)size;
}

static int packable(double bytes) {
  if (bytes > INT_MAX)
    sz_fail("a message of a derived type has %.0f bytes; SimGrid packs 2 GB at most", bytes);
  return (int)bytes;
}

void *sz_pack(const void *data, int count, MPI_Datatype type) {
  double bytes = sz_payload_bytes(count, type);
  if (bytes == 0 || !is_real(data))
    return NULL;
  void *packed = malloc((size_t)bytes);
  if (!packed)
    sz_fail("no memory is left for a message of %.0f bytes", bytes);
  if (is_predefined(type))
    return memcpy(packed, data, (size_t)bytes);
  sz_kernel_copy(data, count, type, packed, packable(bytes), MPI_BYTE);
  return packed;
}

void sz_unpack(const void *packed, double bytes, void *data, MPI_Datatype type) {
  if (!packed || bytes == 0 || !is_real(data))
    return;
  if (is_predefined(type)) {
    memcpy(data, packed, (size_t)bytes);
    return;
  }
  /* A message may end inside an element, whose rest then stays as it is. */
  int count = (int)ceil(bytes / sz_payload_bytes(1, type));
  int whole_bytes = packable(sz_payload_bytes(count, type));
  void *padded = whole_bytes > bytes ? sz_pack(data, count, type) : NULL;
  if (padded)
    packed = memcpy(padded, packed, (size_t)bytes);
  sz_kernel_copy(packed, whole_bytes, MPI_BYTE, data, count, type);
  free(padded);
}

void sz_copy(const void *from, int from_count, MPI_Datatype from_type, void *to, int to_count,
             MPI_Datatype to_type) {
  double bytes = fmin(sz_payload_bytes(from_count, from_type), sz_payload_bytes(to_count, to_type));
  if (bytes == 0 || !is_real(from) || !is_real(to))
    return;
  void *packed = is_predefined(from_type) ? NULL : sz_pack(from, from_count, from_type);
  sz_unpack(packed ? packed : from, bytes, to, to_type);
  free(packed);
}
