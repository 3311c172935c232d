/* smpicc turns malloc and free into calls of SMPI, which take the file's name apart each time. That
 * doubles their cost, and would count as the program's computing. So they go straight to the C
 * library, until a program or an option asks for SMPI's shared memory or its statistics. */
#include "kernel/kernel.h"
#include "kernel/relink.h"

#include <smpi/smpi_helpers_internal.h>
#include <stdlib.h>

static bool has_folded;

static bool is_simgrids(void) {
  static enum { UNKNOWN, OURS, SIMGRIDS } whose;
  if (whose == UNKNOWN)
    whose = sz_kernel_is_set("smpi/auto-shared-malloc-thresh") ||
                    sz_kernel_is_set("smpi/display-allocs")
                ? SIMGRIDS
                : OURS;
  return whose == SIMGRIDS;
}

/* Where memory is short, SMPI ends the simulation and says so. */
void *smpi_shared_malloc_intercept(size_t size, const char *file, int line) {
  void *data = is_simgrids() ? NULL : malloc(size);
  return data ? data : SZ_SIMGRID(smpi_shared_malloc_intercept)(size, file, line);
}

void *smpi_shared_calloc_intercept(size_t num_elm, size_t elem_size, const char *file, int line) {
  void *data = is_simgrids() ? NULL : calloc(num_elm, elem_size);
  return data ? data : SZ_SIMGRID(smpi_shared_calloc_intercept)(num_elm, elem_size, file, line);
}

void smpi_shared_free(void *data) {
  if (has_folded || is_simgrids())
    SZ_SIMGRID(smpi_shared_free)(data);
  else
    free(data);
}

void *smpi_shared_malloc(size_t size, const char *file, int line) {
  has_folded = true;
  return SZ_SIMGRID(smpi_shared_malloc)(size, file, line);
}

void *smpi_shared_malloc_partial(size_t size, const size_t *shared_block_offsets,
                                 int nb_shared_blocks) {
  has_folded = true;
  return SZ_SIMGRID(smpi_shared_malloc_partial)(size, shared_block_offsets, nb_shared_blocks);
}
