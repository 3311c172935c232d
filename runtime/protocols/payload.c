#include "protocols/payload.h"

#include "common/fail.h"
#include "kernel/kernel.h"
#include "protocols/typemap.h"

#include <math.h>
#include <stdlib.h>

bool sz_is_folded(const void *data) { return sz_kernel_is_folded(data); }

static bool is_real(const void *data) { return data && !sz_is_folded(data); }

double sz_payload_bytes(int count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0)
    PMPI_Type_size_x(type, &size);
  return (double)count * (double)size;
}

void *sz_pack(const void *data, int count, MPI_Datatype type) {
  double bytes = sz_payload_bytes(count, type);
  if (bytes == 0 || !is_real(data))
    return NULL;
  void *packed = malloc((size_t)bytes);
  if (!packed)
    sz_fail("no memory is left for a message of %.0f bytes", bytes);
  sz_typemap_pack(sz_typemap(type), data, packed, (MPI_Aint)bytes);
  return packed;
}

void sz_unpack(const void *packed, double bytes, void *data, MPI_Datatype type) {
  if (packed && bytes > 0 && is_real(data))
    sz_typemap_unpack(sz_typemap(type), packed, data, (MPI_Aint)bytes);
}

void sz_copy(const void *from, int from_count, MPI_Datatype from_type, void *to, int to_count,
             MPI_Datatype to_type) {
  double bytes = fmin(sz_payload_bytes(from_count, from_type), sz_payload_bytes(to_count, to_type));
  if (bytes == 0 || !is_real(from) || !is_real(to))
    return;
  if (sz_typemap(from_type)->part_count == 0) {
    sz_unpack(from, bytes, to, to_type);
    return;
  }
  void *packed = sz_pack(from, from_count, from_type);
  sz_unpack(packed, bytes, to, to_type);
  free(packed);
}
