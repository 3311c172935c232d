#include "windows/window.h"

#include "common/fail.h"
#include "protocols/communicators.h"
#include "windows/costs.h"

#include <dlfcn.h>
#include <stdlib.h>

/* One block for all, in the order of the ranks, which the first of them owns. */
static void allocate_shared(struct sz_window *first) {
  MPI_Aint bytes = 0;
  for (int member = 0; member < first->cohort->size; member++) {
    if (sz_window_rank(first, member)->node != sz_window_rank(first, 0)->node)
      sz_fail("MPI_Win_allocate_shared: ranks %d and %d are on different nodes",
              sz_window_rank(first, 0)->number, sz_window_rank(first, member)->number);
    bytes += sz_window_at(first, member)->bytes;
  }
  char *base = first->allocated = sz_allocate((size_t)bytes + 1, 1);
  for (int member = 0; member < first->cohort->size; member++) {
    sz_window_at(first, member)->base = base;
    base += sz_window_at(first, member)->bytes;
  }
}

/* Some of SMPI's options give all ranks' globals one address, where only the running rank's are. */
static void require_own_memory(const struct sz_window *window) {
  const struct sz_window *next = sz_window_at(window, (window->member + 1) % window->cohort->size);
  if (next != window && window->bytes > 0 && next->base == window->base &&
      dladdr(window->base, &(Dl_info){0}))
    sz_fail("a window on a global variable needs --cfg=smpi/privatization:dlopen, the default");
}

/* Libraries exchange the addresses, and then wait until all are ready. */
struct sz_window *sz_window_open(const char *call, MPI_Comm comm, struct sz_window_shape shape) {
  size_t size = (size_t)sz_communicator(comm)->size;
  struct sz_window *window = sz_allocate(1, sizeof *window);
  *window = (struct sz_window){sz_cohort_join(call, comm, size * sizeof(struct sz_window *)),
                               sz_rank_in(comm),
                               .base = shape.base,
                               .bytes = shape.bytes,
                               .unit = shape.unit,
                               .flavor = shape.flavor,
                               .model = MPI_WIN_UNIFIED,
                               .targets = sz_allocate(size, sizeof *window->targets)};
  PMPI_Comm_group(comm, &window->group);
  ((struct sz_window **)window->cohort->shared)[window->member] = window;
  if (shape.flavor == MPI_WIN_FLAVOR_ALLOCATE)
    window->base = window->allocated = sz_allocate((size_t)shape.bytes + 1, 1);
  sz_cohort_barrier(window->cohort, window->member, sz_empty_message_s);
  require_own_memory(window);
  if (shape.flavor == MPI_WIN_FLAVOR_SHARED && window->member == 0)
    allocate_shared(window);
  sz_cohort_barrier(window->cohort, window->member, sz_empty_message_s);
  return window;
}

void sz_window_close(struct sz_window *window) {
  sz_cohort_barrier(window->cohort, window->member, sz_empty_message_s);
  while (window->regions)
    sz_window_detach(window, (void *)window->regions->from);
  sz_cohort_leave(window->cohort);
  PMPI_Group_free(&window->group);
  free(window->allocated);
  free(window->targets);
  free(window);
}

bool sz_window_waits_for(const struct sz_window *window, int target) {
  return window->flavor != MPI_WIN_FLAVOR_SHARED &&
         sz_window_needs_target(sz_window_rank(window, window->member),
                                sz_window_rank(window, target));
}

void sz_window_attach(struct sz_window *window, const void *base, MPI_Aint bytes) {
  struct sz_region *region = sz_allocate(1, sizeof *region);
  *region = (struct sz_region){(MPI_Aint)base, (MPI_Aint)base + bytes, window->regions};
  window->regions = region;
}

bool sz_window_detach(struct sz_window *window, const void *base) {
  for (struct sz_region **place = &window->regions; *place; place = &(*place)->next) {
    struct sz_region *region = *place;
    if (region->from == (MPI_Aint)base) {
      *place = region->next;
      free(region);
      return true;
    }
  }
  return false;
}

static bool is_attached(const struct sz_window *window, MPI_Aint address) {
  const struct sz_region *region = window->regions;
  while (region && (address < region->from || address >= region->to))
    region = region->next;
  return region != NULL;
}

/* A datatype may have its gaps between two regions. */
bool sz_window_holds(const struct sz_window *window, MPI_Aint from, MPI_Aint to) {
  if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC)
    return is_attached(window, from) && is_attached(window, to - 1);
  return from >= (MPI_Aint)window->base && to <= (MPI_Aint)window->base + window->bytes;
}
