#include "spy/replayer/code.h"

#include "common/fail.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The linker's name for the start of this copy. */
extern const ElfW(Ehdr) header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

void sz_share_code(const char *original) {
  int file = open(original, O_RDONLY);
  const ElfW(Phdr) *segments = (const void *)((const char *)&header + header.e_phoff);
  for (const ElfW(Phdr) *segment = segments; segment < segments + header.e_phnum; segment++) {
    if (segment->p_type != PT_LOAD || segment->p_flags != (PF_R | PF_X))
      continue;
    size_t before = segment->p_vaddr % (size_t)getpagesize(), bytes = before + segment->p_filesz;
    char *code = (char *)&header + segment->p_vaddr - before;
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_EXEC, MAP_PRIVATE, file,
                        (off_t)(segment->p_offset - before));
    if (shared == MAP_FAILED || memcmp(shared, code, bytes) != 0 ||
        mremap(shared, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, code) == MAP_FAILED)
      sz_fail("cannot map the code of %s", original);
  }
  close(file);
}
