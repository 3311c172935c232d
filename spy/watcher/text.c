#include "spy/watcher/text.h"

#include "spy/record.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

void sz_say(const char *format, ...) {
  char message[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: %s\n", sz_failure.program, message);
}

void *sz_resize(void *memory, size_t count, size_t size) {
  memory = realloc(memory, count ? count * size : 1);
  if (!memory)
    sz_fail("out of memory");
  return memory;
}

struct sz_words sz_bytes_in_words(double bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
    bytes /= 1000;
  struct sz_words words;
  snprintf(words.text, sizeof words.text, "%.3g %s", bytes, units[unit]);
  return words;
}

bool sz_replace_file(const char *folder, const char *name, void (*print)(FILE *, const void *),
                     const void *data) {
  char *path = sz_format("%s/%s", folder, name);
  char *draft =
      sz_format("%s/.%s.%d-%lld", folder, name, getpid(), (long long)sz_clock_ns(CLOCK_REALTIME));
  FILE *file = fopen(draft, "we");
  bool is_written = file;
  if (file) {
    print(file, data);
    is_written = !ferror(file);
    is_written = fclose(file) == 0 && is_written && rename(draft, path) == 0;
  }
  int saved_errno = errno;
  if (!is_written)
    unlink(draft);
  free(draft);
  free(path);
  errno = saved_errno;
  return is_written;
}

int sz_visit_files(const char *folder, const char *pattern, void (*visit)(const char *, void *),
                   void *data) {
  DIR *entries = opendir(folder);
  int count = 0;
  for (const struct dirent *entry; entries && (entry = readdir(entries));) {
    if (fnmatch(pattern, entry->d_name, FNM_PERIOD) != 0)
      continue;
    count++;
    char *path = sz_format("%s/%s", folder, entry->d_name);
    if (visit)
      visit(path, data);
    free(path);
  }
  if (entries)
    closedir(entries);
  return count;
}
