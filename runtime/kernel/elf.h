/* Reading and changing a shared library that is loaded. */
#ifndef SZ_ELF_H
#define SZ_ELF_H

#include <link.h>
#include <stdbool.h>

struct sz_library {
  const char *path;
  char *base;
  const char *names;
  ElfW(Sym) * symbols;
  size_t first_export, symbol_count;
  struct {
    const ElfW(Rela) * entries;
    size_t count;
  } relocations[2];
};

struct sz_library sz_library_holding(const void *code);

/* The function of that name which the library exports, or NULL. */
ElfW(Sym) * sz_library_function(const struct sz_library *library, const char *name);

void sz_library_write(const struct sz_library *library, void *place, const void *data,
                      size_t bytes);

/* Leads the library's own calls of its function to `replacement`, and says whether it found any.
 * Direct calls are looked for in `caller`, or everywhere if that is NULL. */
bool sz_library_redirect(const struct sz_library *library, const ElfW(Sym) * function,
                         const ElfW(Sym) * caller, const void *replacement);

#endif
