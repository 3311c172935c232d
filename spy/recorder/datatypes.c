/* The shape of non-contiguous data. It is decoded once for each datatype. An attribute of the type
 * tells when it is freed, after which its handle may stand for another. */
#include "spy/recorder/wrappers.h"

#include "common/shape.h"

#include <stdlib.h>

enum { RECENT_TYPES = 64 };

struct known_type {
  int64_t bytes;
  int64_t block_bytes; /* 0 for contiguous data */
  int32_t stride_bytes;
};

static int type_key = MPI_KEYVAL_INVALID;

/* Asking for the attribute would take longer than the rest of a call's booking. */
static struct recent {
  volatile uint64_t handle;
  struct known_type type;
} recents[RECENT_TYPES];

static struct recent *recent_of(MPI_Datatype type) {
  return &recents[sz_hash(SZ_KEY(type)) % RECENT_TYPES];
}

/* MPI calls this with or without our lock. At worst it drops another type, which is looked up
 * again. */
static int forget_type(MPI_Datatype type, int key, void *known, void *unused) {
  (void)key, (void)unused;
  recent_of(type)->handle = 0;
  free(known);
  return MPI_SUCCESS;
}

/* A predefined type is never freed, so an attribute would only be reported as a leak. */
static bool is_predefined(MPI_Datatype type) {
  int combiner = 0;
#if MPI_VERSION >= 4
  MPI_Count lengths[4];
  PMPI_Type_get_envelope_c(type, &lengths[0], &lengths[1], &lengths[2], &lengths[3], &combiner);
#else
  int lengths[3];
  PMPI_Type_get_envelope(type, &lengths[0], &lengths[1], &lengths[2], &combiner);
#endif
  return combiner == MPI_COMBINER_NAMED;
}

static const struct known_type *learn_type(MPI_Datatype type) {
  static const struct known_type contiguous;
  struct known_type *known = NULL;
  int is_known = 0;
  if (is_predefined(type))
    return &contiguous;
  if (type_key == MPI_KEYVAL_INVALID)
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget_type, &type_key, NULL);
  PMPI_Type_get_attr(type, type_key, &known, &is_known);
  if (is_known)
    return known;
  known = malloc(sizeof *known);
  if (!known) {
    sz_count_unlogged();
    return NULL;
  }
  struct sz_shape two = sz_shape_of(2, type); /* one item hides the gap after it */
  known->bytes = sz_bytes(1, type);
  known->block_bytes = two.blocks > 1 ? 2 * known->bytes / two.blocks : 0;
  known->stride_bytes = two.stride_bytes < INT32_MAX ? (int32_t)two.stride_bytes : INT32_MAX;
  PMPI_Type_set_attr(type, type_key, known);
  return known;
}

void sz_trace_shape(enum sz_action action, MPI_Count count, MPI_Datatype type) {
  struct recent *recent = recent_of(type);
  if (recent->handle != SZ_KEY(type)) {
    const struct known_type *known = learn_type(type);
    if (!known)
      return;
    recent->type = *known;
    recent->handle = SZ_KEY(type);
  }
  if (recent->type.block_bytes > 0 && count * recent->type.bytes > recent->type.block_bytes)
    sz_note((struct sz_event){.action = (uint16_t)action,
                              .peer = SZ_NO_PEER,
                              .bytes = recent->type.block_bytes,
                              .tag = recent->type.stride_bytes});
}

void sz_forget_datatypes(void) {
  if (type_key != MPI_KEYVAL_INVALID)
    PMPI_Type_free_keyval(&type_key);
}
