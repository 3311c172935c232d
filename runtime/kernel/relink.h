/* The way into SimGrid. Preloading alone is not enough: SMPI binds programs to its own functions,
 * and a SimGrid linked with -Bsymbolic-functions calls them directly. So the runtime relinks the
 * loaded library in memory: its symbols, its relocations and its direct calls. */
#ifndef SZ_RELINK_H
#define SZ_RELINK_H

/* Every function that both SimGrid and the runtime export leads to the runtime from now on. If one
 * does not, the simulation ends. `in_simgrid` is any function of SimGrid that the runtime lacks. */
void sz_relink(const void *in_simgrid);

/* Libraries that are loaded from now on get `replacement` for this function of another one. Returns
 * the original. */
void *sz_relink_symbol(const char *name, const void *replacement);

/* From now on, programs reach `entry` by either name of this MPI call. Returns what they reached
 * before, or NULL if neither the runtime nor SimGrid has the call. */
void *sz_relink_call(const char *name, const void *entry);

/* SimGrid's own version of a function, or NULL if it has none. */
void *sz_simgrid_function(const char *name);

/* The name of SimGrid's function that holds this code, or "". */
const char *sz_simgrid_function_at(const void *code);

/* SZ_SIMGRID(PMPI_Bcast)(...) */
#define SZ_SIMGRID(function)                                                                       \
  __extension__({                                                                                  \
    static __typeof__(function) *next;                                                             \
    if (!next)                                                                                     \
      next = (__typeof__(function) *)sz_simgrid_function(#function);                               \
    next;                                                                                          \
  })

#endif
