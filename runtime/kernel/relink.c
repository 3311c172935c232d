#include "kernel/relink.h"

#include "common/fail.h"
#include "common/mpi_calls.h"
#include "kernel/elf.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static struct sz_library simgrid, runtime;

/* SimGrid's functions whose symbols now lead to the runtime. The last has no name. */
static struct original {
  const char *name;
  char *code;
  size_t bytes;
} * originals, *end;

static void redirect_symbol(const struct sz_library *library, ElfW(Sym) * symbol,
                            const void *replacement) {
  ElfW(Addr) value = (uintptr_t)replacement - (uintptr_t)library->base;
  sz_library_write(library, &symbol->st_value, &value, sizeof value);
}

/* SimGrid calls PMPI_X from MPI_X, and its timers from everywhere. Only programs need the rest. */
static void redirect_calls(const char *name, const ElfW(Sym) * function, const void *replacement) {
  bool is_timer = strncmp(name, "smpi_bench_", 11) == 0;
  const ElfW(Sym) *wrapper =
      strncmp(name, "PMPI_", 5) == 0 ? sz_library_function(&simgrid, name + 1) : NULL;
  if ((is_timer || wrapper) && !sz_library_redirect(&simgrid, function, wrapper, replacement))
    sz_fail("%s was built so that its calls of %s cannot be taken over: build SimGrid without "
            "-fno-semantic-interposition and -Bsymbolic-functions",
            simgrid.path, name);
}

void sz_relink(const void *in_simgrid) {
  simgrid = sz_library_holding(in_simgrid);
  runtime = sz_library_holding(redirect_calls);
  end = originals = sz_allocate(runtime.symbol_count + SZ_CALL_COUNT + 1, sizeof *originals);
  for (size_t i = runtime.first_export; i < runtime.symbol_count; i++) {
    const ElfW(Sym) *ours = &runtime.symbols[i];
    const char *name = runtime.names + ours->st_name;
    ElfW(Sym) *theirs = ours->st_shndx != SHN_UNDEF ? sz_library_function(&simgrid, name) : NULL;
    if (!theirs)
      continue;
    *end++ = (struct original){name, simgrid.base + theirs->st_value, theirs->st_size};
    redirect_calls(name, theirs, runtime.base + ours->st_value);
  }
  /* Only now, since the symbols say where the wrappers are. */
  void *handle = dlopen(simgrid.path, RTLD_LAZY | RTLD_NOLOAD);
  for (const struct original *original = originals; original < end; original++) {
    const char *ours = runtime.base + sz_library_function(&runtime, original->name)->st_value;
    redirect_symbol(&simgrid, sz_library_function(&simgrid, original->name), ours);
    if (dlsym(handle, original->name) != ours)
      sz_fail("programs would not reach the runtime's %s", original->name);
  }
}

void *sz_relink_call(const char *name, const void *entry) {
  char *profiled = sz_format("P%s", name);
  ElfW(Sym) *theirs = sz_library_function(&simgrid, profiled);
  ElfW(Sym) *ours = sz_library_function(&runtime, profiled);
  ElfW(Sym) *alias = sz_library_function(&runtime, name);
  char *code = ours     ? runtime.base + ours->st_value
               : theirs ? simgrid.base + theirs->st_value
                        : NULL;
  if (theirs && !ours)
    *end++ = (struct original){simgrid.names + theirs->st_name, code, theirs->st_size};
  if (alias) { /* the runtime's Fortran bindings call it directly */
    sz_library_redirect(&runtime, alias, NULL, entry);
    redirect_symbol(&runtime, alias, entry);
  }
  if (theirs && alias) {
    sz_library_redirect(&simgrid, theirs, NULL, entry);
    redirect_symbol(&simgrid, sz_library_function(&simgrid, name), entry);
  } else if (theirs) {
    redirect_calls(profiled, theirs, entry);
  }
  if (theirs)
    redirect_symbol(&simgrid, theirs, entry);
  if (ours)
    redirect_symbol(&runtime, ours, entry);
  free(profiled);
  return code;
}

void *sz_relink_symbol(const char *name, const void *replacement) {
  void *original = dlsym(RTLD_DEFAULT, name);
  if (!original)
    sz_fail("no library has %s", name);
  struct sz_library library = sz_library_holding(original);
  /* The C library has some functions under several versions. */
  for (ElfW(Sym) * symbol; (symbol = sz_library_function(&library, name));) {
    redirect_symbol(&library, symbol, replacement);
    library.first_export = (size_t)(symbol - library.symbols) + 1;
  }
  return original;
}

void *sz_simgrid_function(const char *name) {
  for (const struct original *original = originals; original->name; original++)
    if (strcmp(original->name, name) == 0)
      return original->code;
  const ElfW(Sym) *symbol = sz_library_function(&simgrid, name);
  return symbol ? simgrid.base + symbol->st_value : NULL;
}

const char *sz_simgrid_function_at(const void *code) {
  for (const struct original *original = originals; original->name; original++)
    if ((uintptr_t)code - (uintptr_t)original->code < original->bytes)
      return original->name;
  Dl_info place;
  return dladdr(code, &place) && place.dli_sname ? place.dli_sname : "";
}
