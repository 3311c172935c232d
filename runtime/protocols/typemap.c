#include "protocols/typemap.h"

#include "common/fail.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static MPI_Aint least(MPI_Aint one, MPI_Aint other) { return one < other ? one : other; }

static MPI_Aint most(MPI_Aint one, MPI_Aint other) { return one > other ? one : other; }

struct sz_typemap *sz_typemap_hold(struct sz_typemap *map) {
  map->holders++;
  return map;
}

void sz_typemap_release(struct sz_typemap *map) {
  if (--map->holders > 0)
    return;
  for (int i = 0; i < map->part_count; i++)
    sz_typemap_release(map->parts[i].of);
  free(map);
}

static int share_with_duplicate(MPI_Datatype type, int key, void *state, void *map, void *copy,
                                int *is_copied) {
  (void)type, (void)key, (void)state;
  *(void **)copy = sz_typemap_hold(map);
  *is_copied = 1;
  return MPI_SUCCESS;
}

/* SimGrid is slow to find an attribute, and each message asks several times for the same one. */
static struct {
  MPI_Datatype type;
  struct sz_typemap *map;
} last_found;

static int release_with_type(MPI_Datatype type, int key, void *map, void *state) {
  (void)type, (void)key, (void)state;
  last_found.map = NULL;
  sz_typemap_release(map);
  return MPI_SUCCESS;
}

/* A map is an attribute of its type. */
static int attribute_key(void) {
  static int key = MPI_KEYVAL_INVALID;
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Type_create_keyval(share_with_duplicate, release_with_type, &key, NULL);
  return key;
}

void sz_typemap_attach(struct sz_typemap *map, MPI_Datatype type) {
  last_found.map = NULL;
  PMPI_Type_set_attr(type, attribute_key(), map);
}

static MPI_Aint alignment_of(MPI_Datatype type, MPI_Aint bytes) {
  bool is_pair = type == MPI_2INT || type == MPI_2FLOAT || type == MPI_2DOUBLE ||
                 type == MPI_2LONG || type == MPI_FLOAT_INT || type == MPI_DOUBLE_INT ||
                 type == MPI_LONG_INT || type == MPI_SHORT_INT || type == MPI_LONG_DOUBLE_INT ||
                 type == MPI_C_FLOAT_COMPLEX || type == MPI_C_DOUBLE_COMPLEX ||
                 type == MPI_C_LONG_DOUBLE_COMPLEX || type == MPI_COMPLEX8 ||
                 type == MPI_COMPLEX16 || type == MPI_COMPLEX32;
  return most(is_pair ? bytes / 2 : bytes, 1);
}

static struct sz_typemap *new_predefined(MPI_Datatype type) {
  MPI_Count bytes = 0;
  PMPI_Type_size_x(type, &bytes);
  struct sz_typemap *map = sz_allocate(1, sizeof *map);
  *map = (struct sz_typemap){.bytes = bytes,
                             .ub = bytes,
                             .true_ub = bytes,
                             .is_lb_set = type == MPI_LB,
                             .is_ub_set = type == MPI_UB,
                             .blocks = bytes > 0,
                             .element = type,
                             .alignment = alignment_of(type, bytes),
                             .holders = 1};
  return map;
}

struct sz_typemap *sz_typemap(MPI_Datatype type) {
  if (last_found.map && last_found.type == type)
    return last_found.map;
  struct sz_typemap *map = NULL;
  int is_known = 0;
  PMPI_Type_get_attr(type, attribute_key(), &map, &is_known);
  if (!is_known) {
    map = new_predefined(type);
    sz_typemap_attach(map, type);
  }
  last_found.type = type;
  last_found.map = map;
  return map;
}

/* The contiguous runs in `count` items. */
static double count_runs(const struct sz_typemap *map, MPI_Aint count) {
  bool has_no_gaps = map->blocks == 1 && sz_typemap_extent(map) == map->bytes;
  return has_no_gaps && count > 0 ? 1 : map->blocks * (double)count;
}

static double blocks_of(const struct sz_type_part *part) {
  double each = count_runs(part->of, part->length);
  bool has_no_gaps = each == 1 && part->stride == part->length * part->of->bytes;
  return has_no_gaps ? 1 : each * (double)part->count;
}

/* How far the part's lowest and highest items lie from the type's origin. */
static MPI_Aint reach(const struct sz_type_part *part, MPI_Aint (*end)(MPI_Aint, MPI_Aint)) {
  return part->offset + end((part->count - 1) * part->stride, 0) +
         end((part->length - 1) * sz_typemap_extent(part->of), 0);
}

/* A bound that was set goes before one that follows from the data. */
static void add_bounds(struct sz_typemap *map, const struct sz_type_part *part) {
  const struct sz_typemap *of = part->of;
  bool is_first = map->part_count == 0;
  MPI_Aint lb = reach(part, least) + of->lb;
  MPI_Aint ub = reach(part, most) + of->ub;
  if (is_first || of->is_lb_set > map->is_lb_set)
    map->lb = lb;
  else if (of->is_lb_set == map->is_lb_set)
    map->lb = least(map->lb, lb);
  if (is_first || of->is_ub_set > map->is_ub_set)
    map->ub = ub;
  else if (of->is_ub_set == map->is_ub_set)
    map->ub = most(map->ub, ub);
  map->is_lb_set |= of->is_lb_set;
  map->is_ub_set |= of->is_ub_set;
}

static void add_data(struct sz_typemap *map, const struct sz_type_part *part, MPI_Aint *run_end) {
  const struct sz_typemap *of = part->of;
  bool is_first = map->bytes == 0;
  MPI_Aint lb = reach(part, least) + of->true_lb;
  MPI_Aint ub = reach(part, most) + of->true_ub;
  double blocks = blocks_of(part);
  map->blocks += blocks - (!is_first && blocks == 1 && lb == *run_end);
  *run_end = blocks == 1 ? ub : PTRDIFF_MIN;
  map->true_lb = is_first ? lb : least(map->true_lb, lb);
  map->true_ub = is_first ? ub : most(map->true_ub, ub);
  map->element = is_first || map->element == of->element ? of->element : MPI_DATATYPE_NULL;
  map->alignment = most(map->alignment, of->alignment);
  map->bytes += part->count * part->length * of->bytes;
}

struct sz_typemap *sz_typemap_new(const struct sz_type_part *parts, int count) {
  struct sz_typemap *map = sz_allocate(1, sizeof *map + (size_t)count * sizeof *parts);
  map->holders = 1;
  map->alignment = 1;
  MPI_Aint run_end = 0;
  for (const struct sz_type_part *part = parts; part < parts + count; part++) {
    if (part->count == 0 || part->length == 0)
      continue;
    add_bounds(map, part);
    if (part->of->bytes > 0)
      add_data(map, part, &run_end);
    sz_typemap_hold(part->of);
    map->parts[map->part_count++] = *part;
  }
  return map;
}

void sz_typemap_resize(struct sz_typemap *map, MPI_Aint lb, MPI_Aint extent) {
  map->lb = lb;
  map->ub = lb + extent;
  map->is_lb_set = map->is_ub_set = true;
}

struct walk {
  MPI_Aint skipped, left;
  sz_run_visitor *visit;
  void *subject;
};

/* Returns how many of `count` equal pieces lie wholly in what is skipped. */
static MPI_Aint skip(struct walk *walk, MPI_Aint count, MPI_Aint piece_bytes) {
  if (piece_bytes == 0)
    return count;
  MPI_Aint passed = walk->skipped > 0 ? least(walk->skipped / piece_bytes, count) : 0;
  walk->skipped -= passed * piece_bytes;
  return passed;
}

static void walk_run(struct walk *walk, MPI_Aint offset, MPI_Aint bytes) {
  MPI_Aint passed = least(walk->skipped, bytes);
  MPI_Aint taken = least(bytes - passed, walk->left);
  walk->skipped -= passed;
  walk->left -= taken;
  if (taken > 0)
    walk->visit(offset + passed, taken, walk->subject);
}

static void walk_items(struct walk *walk, const struct sz_typemap *map, MPI_Aint origin,
                       MPI_Aint count);

static void walk_part(struct walk *walk, const struct sz_type_part *part, MPI_Aint origin) {
  MPI_Aint block = skip(walk, part->count, part->length * part->of->bytes);
  for (; block < part->count && walk->left > 0; block++)
    walk_items(walk, part->of, origin + part->offset + block * part->stride, part->length);
}

static void walk_items(struct walk *walk, const struct sz_typemap *map, MPI_Aint origin,
                       MPI_Aint count) {
  if (count_runs(map, count) == 1) {
    walk_run(walk, origin + map->true_lb, count * map->bytes);
    return;
  }
  for (MPI_Aint item = skip(walk, count, map->bytes); item < count && walk->left > 0; item++) {
    MPI_Aint at = origin + item * sz_typemap_extent(map);
    if (map->blocks == 1)
      walk_run(walk, at + map->true_lb, map->bytes);
    else
      for (int i = 0; i < map->part_count && walk->left > 0; i++)
        walk_part(walk, &map->parts[i], at);
  }
}

void sz_typemap_walk(const struct sz_typemap *map, MPI_Aint skipped, MPI_Aint bytes,
                     sz_run_visitor *visit, void *subject) {
  if (map->bytes > 0 && bytes > 0)
    walk_items(&(struct walk){skipped, bytes, visit, subject}, map, 0,
               (skipped + bytes - 1) / map->bytes + 1);
}

struct copy {
  intptr_t data;
  char *packed;
};

static void pack_run(MPI_Aint offset, MPI_Aint bytes, void *subject) {
  struct copy *copy = subject;
  copy->packed = mempcpy(copy->packed, (void *)(copy->data + offset), (size_t)bytes);
}

static void unpack_run(MPI_Aint offset, MPI_Aint bytes, void *subject) {
  struct copy *copy = subject;
  memmove((void *)(copy->data + offset), copy->packed, (size_t)bytes);
  copy->packed += bytes;
}

static intptr_t address_of(const void *data) { return data == MPI_BOTTOM ? 0 : (intptr_t)data; }

void sz_typemap_pack(const struct sz_typemap *map, const void *data, void *packed, MPI_Aint bytes) {
  sz_typemap_walk(map, 0, bytes, pack_run, &(struct copy){address_of(data), packed});
}

void sz_typemap_unpack(const struct sz_typemap *map, const void *packed, void *data,
                       MPI_Aint bytes) {
  sz_typemap_walk(map, 0, bytes, unpack_run, &(struct copy){address_of(data), (char *)packed});
}
