#include "kernel/elf.h"

#include "common/fail.h"

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader has added the base to these entries on most processors. */
static void *dynamic_place(const struct link_map *map, char *base, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return base + entry->d_un.d_ptr - (entry->d_un.d_ptr < map->l_addr ? 0 : map->l_addr);
  return NULL;
}

static size_t relocation_count(const struct link_map *map, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val / sizeof(ElfW(Rela));
  return 0;
}

/* A GNU hash table does not say how many symbols there are, but its last chain ends at the last. */
static void count_symbols(struct sz_library *library, const uint32_t *table) {
  const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
  const uint32_t *chains = buckets + table[0];
  uint32_t last = table[1];
  library->first_export = last;
  for (uint32_t i = 0; i < table[0]; i++)
    last = buckets[i] > last ? buckets[i] : last;
  while (!(chains[last - table[1]] & 1))
    last++;
  library->symbol_count = last + 1;
}

struct sz_library sz_library_holding(const void *code) {
  Dl_info place;
  struct link_map *map = NULL;
  if (!dladdr1(code, &place, (void **)&map, RTLD_DL_LINKMAP))
    sz_fail("SimGrid must be a shared library");
  char *base = place.dli_fbase;
  struct sz_library library = {
      .path = place.dli_fname,
      .base = base,
      .names = dynamic_place(map, base, DT_STRTAB),
      .symbols = dynamic_place(map, base, DT_SYMTAB),
      .relocations = {{dynamic_place(map, base, DT_JMPREL), relocation_count(map, DT_PLTRELSZ)},
                      {dynamic_place(map, base, DT_RELA), relocation_count(map, DT_RELASZ)}}};
  const uint32_t *gnu_table = dynamic_place(map, base, DT_GNU_HASH);
  if (gnu_table)
    count_symbols(&library, gnu_table);
  else
    library.symbol_count = ((const uint32_t *)dynamic_place(map, base, DT_HASH))[1];
  return library;
}

ElfW(Sym) * sz_library_function(const struct sz_library *library, const char *name) {
  for (size_t i = library->first_export; i < library->symbol_count; i++) {
    ElfW(Sym) *symbol = &library->symbols[i];
    const char *own = library->names + symbol->st_name;
    if (*own == *name && symbol->st_shndx != SHN_UNDEF &&
        ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && strcmp(own, name) == 0)
      return symbol;
  }
  return NULL;
}

static const ElfW(Phdr) * next_segment(const struct sz_library *library, const ElfW(Phdr) * last) {
  const ElfW(Ehdr) *header = (const void *)library->base;
  const ElfW(Phdr) *first = (const void *)(library->base + header->e_phoff);
  for (const ElfW(Phdr) *next = last ? last + 1 : first; next < first + header->e_phnum; next++)
    if (next->p_type == PT_LOAD)
      return next;
  return NULL;
}

static int protection_at(const struct sz_library *library, const char *place) {
  const ElfW(Phdr) *segment = next_segment(library, NULL);
  while (place >= library->base + segment->p_vaddr + segment->p_memsz)
    segment = next_segment(library, segment);
  return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
         (segment->p_flags & PF_X ? PROT_EXEC : 0);
}

void sz_library_write(const struct sz_library *library, void *place, const void *data,
                      size_t bytes) {
  size_t offset = (uintptr_t)place % (size_t)getpagesize();
  char *page = (char *)place - offset;
  if (mprotect(page, offset + bytes, PROT_READ | PROT_WRITE) != 0)
    sz_fail("cannot relink %s in memory: %s", library->path, strerror(errno));
  memcpy(place, data, bytes);
  if (mprotect(page, offset + bytes, protection_at(library, place)) != 0)
    sz_fail("cannot relink %s in memory: %s", library->path, strerror(errno));
  __builtin___clear_cache(place, (char *)place + bytes);
}

static bool redirect_relocations(const struct sz_library *library, const ElfW(Sym) * function,
                                 const void *replacement) {
  bool is_found = false;
  for (int table = 0; table < 2; table++) {
    for (size_t i = 0; i < library->relocations[table].count; i++) {
      const ElfW(Rela) *entry = &library->relocations[table].entries[i];
      if (&library->symbols[ELF64_R_SYM(entry->r_info)] != function)
        continue;
      const void **slot = (void *)(library->base + entry->r_offset);
      if (*slot != replacement)
        sz_library_write(library, slot, &replacement, sizeof replacement);
      is_found = true;
    }
  }
  return is_found;
}

/* If the four bytes at `code` end a direct call or jump to `from`, makes them lead to `to`. */
static bool retarget(const char *code, uint32_t *word, const char *from, const char *to) {
#if defined(__x86_64__)
  ptrdiff_t distance = to - (code + 4);
  if ((int32_t)*word != from - (code + 4) || distance != (int32_t)distance ||
      (code[-1] != '\xe8' && code[-1] != '\xe9'))
    return false;
  *word = (uint32_t)distance;
  return true;
#elif defined(__aarch64__)
  enum { BRANCH_MASK = 0x7c000000, BRANCH = 0x14000000, OFFSET_MASK = 0x03ffffff, REACH = 1 << 27 };
  if ((uintptr_t)code % 4 || (*word & BRANCH_MASK) != BRANCH || to - code >= REACH ||
      code - to > REACH || (*word & OFFSET_MASK) != ((uint32_t)((from - code) / 4) & OFFSET_MASK))
    return false;
  *word = (*word & ~(uint32_t)OFFSET_MASK) | ((uint32_t)((to - code) / 4) & OFFSET_MASK);
  return true;
#else
  (void)code, (void)word, (void)from, (void)to;
  return false;
#endif
}

static bool redirect_calls(const struct sz_library *library, size_t start, size_t bytes,
                           const ElfW(Sym) * function, const void *replacement) {
  bool is_found = false;
  for (char *code = library->base + start; code + 4 <= library->base + start + bytes; code++) {
    uint32_t word;
    memcpy(&word, code, sizeof word);
    if (retarget(code, &word, library->base + function->st_value, replacement)) {
      sz_library_write(library, code, &word, sizeof word);
      is_found = true;
    }
  }
  return is_found;
}

bool sz_library_redirect(const struct sz_library *library, const ElfW(Sym) * function,
                         const ElfW(Sym) * caller, const void *replacement) {
  if (redirect_relocations(library, function, replacement))
    return true;
  if (caller)
    return redirect_calls(library, caller->st_value, caller->st_size, function, replacement);
  bool is_found = false;
  for (const ElfW(Phdr) *segment = NULL; (segment = next_segment(library, segment));)
    if (segment->p_flags & PF_X)
      is_found |=
          redirect_calls(library, segment->p_vaddr, segment->p_filesz, function, replacement);
  return is_found;
}
