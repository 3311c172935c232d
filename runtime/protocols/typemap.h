/* Where the data of a datatype lies. SimGrid's own account is wrong for many derived types: the
 * extent of a subarray or a padded struct, several items of an indexed type, most nested types. */
#ifndef SZ_TYPEMAP_H
#define SZ_TYPEMAP_H

#include <mpi.h>
#include <stdbool.h>

/* `count` blocks, `stride` bytes apart, each of `length` items of another type. */
struct sz_type_part {
  MPI_Aint offset, count, stride, length;
  struct sz_typemap *of;
};

struct sz_typemap {
  MPI_Aint bytes;
  MPI_Aint lb, ub, true_lb, true_ub;
  bool is_lb_set, is_ub_set; /* by MPI_LB, MPI_UB or resizing, which other types inherit */
  double blocks;             /* contiguous runs in one item; those of two repeats count apart */
  MPI_Datatype element;      /* the predefined type of all its data, or MPI_DATATYPE_NULL */
  MPI_Aint alignment;
  int holders, part_count;
  struct sz_type_part parts[];
};

/* It lives as long as the type, or while it is held. */
struct sz_typemap *sz_typemap(MPI_Datatype type);
struct sz_typemap *sz_typemap_hold(struct sz_typemap *map);
void sz_typemap_release(struct sz_typemap *map);

/* The caller holds the result. */
struct sz_typemap *sz_typemap_new(const struct sz_type_part *parts, int count);
void sz_typemap_resize(struct sz_typemap *map, MPI_Aint lb, MPI_Aint extent);

/* Passes the caller's hold to the type. */
void sz_typemap_attach(struct sz_typemap *map, MPI_Datatype type);

static inline MPI_Aint sz_typemap_extent(const struct sz_typemap *map) { return map->ub - map->lb; }

/* Visits the runs that hold `bytes` of data, after the first `skipped`, in an endless row of items.
 */
typedef void sz_run_visitor(MPI_Aint offset, MPI_Aint bytes, void *subject);
void sz_typemap_walk(const struct sz_typemap *map, MPI_Aint skipped, MPI_Aint bytes,
                     sz_run_visitor *visit, void *subject);

/* `data` may be MPI_BOTTOM, and `bytes` may end inside an item. */
void sz_typemap_pack(const struct sz_typemap *map, const void *data, void *packed, MPI_Aint bytes);
void sz_typemap_unpack(const struct sz_typemap *map, const void *packed, void *data,
                       MPI_Aint bytes);

#endif
