/* Under MPI each rank has its own copy of the globals of the program's shared libraries. SimGrid
 * loads a copy of the program for each rank; this gives that copy its own libraries too, however
 * deeply they depend on each other. $SMPI_ZOO_LIBRARIES names their list: a line with the name by
 * which a library is needed, then one with its path. */
#include "common/fail.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A copy's name must fit where the original's stood, as in "libm.so". */
enum { ALIAS_BYTES = 7, MOST_LIBRARIES = 256 };

struct image {
  int file;
  char *bytes;
  size_t size;
};

static struct library {
  char *name;
  struct image original;
  /* Of the rank that is being loaded: */
  char alias[ALIAS_BYTES];
  char *copy_path;
  int copy;
} libraries[MOST_LIBRARIES];
static int library_count;

static struct image map_file(const char *path, int access) {
  struct image image = {.file = open(path, access | O_CLOEXEC)};
  struct stat status;
  if (image.file < 0 || fstat(image.file, &status))
    sz_fail("cannot read %s: %s", path, strerror(errno));
  image.size = (size_t)status.st_size;
  image.bytes = mmap(NULL, image.size, PROT_READ, MAP_PRIVATE, image.file, 0);
  if (image.bytes == MAP_FAILED)
    sz_fail("cannot map %s: %s", path, strerror(errno));
  return image;
}

static void read_list(const char *path) {
  FILE *list = fopen(path, "r");
  if (!list)
    sz_fail("cannot read %s: %s", path, strerror(errno));
  char *name = NULL;
  char *place = NULL;
  while (fscanf(list, "%m[^\n]\n%m[^\n]\n", &name, &place) == 2) {
    if (library_count == MOST_LIBRARIES || strlen(name) + 1 < ALIAS_BYTES)
      sz_fail("cannot give each rank its own %s: its name is too short, or it is one too many",
              name);
    libraries[library_count++] =
        (struct library){.name = name, .original = map_file(place, O_RDONLY)};
    free(place);
  }
  fclose(list);
}

/* Other simulations may use the same folder. */
static void create_copy(struct library *library, const char *folder) {
  static unsigned number;
  do {
    snprintf(library->alias, ALIAS_BYTES, "%06x", number++ & 0xffffff);
    free(library->copy_path);
    library->copy_path = sz_format("%s/%s", folder, library->alias);
    library->copy = open(library->copy_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRWXU);
  } while (library->copy < 0 && errno == EEXIST);
  const struct image *original = &library->original;
  if (library->copy < 0 ||
      write(library->copy, original->bytes, original->size) != (ssize_t)original->size)
    sz_fail("cannot copy %s into the temporary folder", library->name);
}

/* `file` has the bytes of `image`. */
static void rename_libraries(const struct image *image, int file) {
  const char *end = image->bytes + image->size;
  for (const struct library *library = libraries; library < libraries + library_count; library++) {
    size_t length = strlen(library->name) + 1;
    for (const char *at = image->bytes;
         (at = memmem(at + 1, (size_t)(end - at - 1), library->name, length));)
      if (at[-1] == '\0' && pwrite(file, library->alias, ALIAS_BYTES, at - image->bytes) < 0)
        sz_fail("cannot write into the temporary folder: %s", strerror(errno));
  }
}

/* The copies' code is the same, so the ranks share the original's, in memory and on the disk. */
static void share_code(const struct library *library, void *handle) {
  struct link_map *loaded = NULL;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &loaded))
    return;
  const char *bytes = library->original.bytes;
  const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)bytes;
  const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(bytes + header->e_phoff);
  size_t page = (size_t)getpagesize();
  for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++) {
    size_t from = (segment->p_offset + page - 1) / page * page;
    size_t to = (segment->p_offset + segment->p_filesz) / page * page;
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) || to <= from)
      continue;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
    char *code = (char *)(loaded->l_addr + segment->p_vaddr + from - segment->p_offset);
    if (memcmp(code, bytes + from, to - from) == 0 &&
        mmap(code, to - from, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED,
             library->original.file, (off_t)from) != MAP_FAILED)
      fallocate(library->copy, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)from,
                (off_t)(to - from));
  }
}

static void *load(const char *path, int flags) {
  static void *(*loaders)(const char *, int);
  if (!loaders)
    loaders = (void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen");
  return loaders(path, flags);
}

/* SimGrid tells the process's libgfortran of the program's arguments. A rank's own needs them too.
 */
static int argument_count;
static char **arguments;

static void pass_arguments(void *library) {
  void *set = library ? dlsym(library, "_gfortran_set_args") : NULL;
  if (set)
    ((void (*)(int, char **))set)(argument_count, arguments);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): libgfortran's name */
void _gfortran_set_args(int count, char **words) {
  argument_count = count;
  arguments = words;
  pass_arguments(RTLD_NEXT);
}

/* smpirun has put the folder of the program's copy on the search path. */
static void *load_with_libraries(const char *path, int flags) {
  char *folder = strndup(path, (size_t)(strrchr(path, '/') - path));
  for (int i = 0; i < library_count; i++)
    create_copy(&libraries[i], folder);
  free(folder);
  for (int i = 0; i < library_count; i++)
    rename_libraries(&libraries[i].original, libraries[i].copy);
  struct image program = map_file(path, O_RDWR);
  rename_libraries(&program, program.file);
  munmap(program.bytes, program.size);
  close(program.file);
  void *handle = load(path, flags);
  pass_arguments(handle);
  for (int i = 0; i < library_count; i++) {
    if (handle)
      share_code(&libraries[i], load(libraries[i].alias, RTLD_LAZY | RTLD_NOLOAD));
    unlink(libraries[i].copy_path);
    close(libraries[i].copy);
  }
  return handle;
}

/* SimGrid names a rank's copy FOLDER/PROGRAM_PID_RANK.so. */
static bool is_ranks_program(const char *path) {
  char mark[32];
  snprintf(mark, sizeof mark, "_%d_", getpid());
  return path && strchr(path, '/') && strstr(strrchr(path, '/'), mark);
}

void *dlopen(const char *file, int mode) {
  const char *list = getenv("SMPI_ZOO_LIBRARIES");
  if (!list || !is_ranks_program(file))
    return load(file, mode);
  if (!library_count)
    read_list(list);
  return load_with_libraries(file, mode);
}
