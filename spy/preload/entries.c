/* MPI_X and PMPI_X for each call. Fortran bindings call PMPI_X, so taking both names covers
 * mpif.h, `use mpi` and `use mpi_f08`.
 *
 * Every argument of these calls is an integer or a pointer, which Linux's 64-bit ABIs pass in one
 * word each. So they can be handed on without knowing which MPI library's types they have. */
#include "spy/preload/preload.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum { NO_SUCH_CALL = -1 };

/* MPI libraries call their own PMPI functions; those are not the program's calls. */
static SZ_THREAD_LOCAL bool is_inside;

static inline void load_once(void) {
  static atomic_bool is_loaded;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (atomic_load_explicit(&is_loaded, memory_order_acquire))
    return;
  pthread_once(&once, sz_load_recorder);
  atomic_store_explicit(&is_loaded, true, memory_order_release);
}

#define ENTRIES(name, arity, kind)                                                                 \
  static int intercept_##name(SZ_LIST_##arity(SZ_WORD_PARAMETER)) {                                \
    if (!sz_hooks.real[SZ_##name])                                                                 \
      return NO_SUCH_CALL;                                                                         \
    if (is_inside || !sz_hooks.begin || !sz_hooks.begin(SZ_##name))                                \
      return SZ_FORWARD(sz_hooks.real[SZ_##name], arity);                                          \
    is_inside = true;                                                                              \
    int result = SZ_FORWARD(sz_hooks.wrappers[SZ_##name], arity);                                  \
    sz_hooks.end(SZ_##name);                                                                       \
    is_inside = false;                                                                             \
    return result;                                                                                 \
  }                                                                                                \
  SZ_EXPORTED int P##name(SZ_LIST_##arity(SZ_WORD_PARAMETER)) {                                    \
    load_once();                                                                                   \
    return intercept_##name(SZ_LIST_##arity(SZ_WORD));                                             \
  }                                                                                                \
  SZ_EXPORTED int name(SZ_LIST_##arity(SZ_WORD_PARAMETER)) {                                       \
    load_once();                                                                                   \
    if (sz_other_tool[SZ_##name])                                                                  \
      return SZ_FORWARD(sz_other_tool[SZ_##name], arity);                                          \
    return intercept_##name(SZ_LIST_##arity(SZ_WORD));                                             \
  }

SZ_ALL_CALLS(ENTRIES)
