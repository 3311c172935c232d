#include "core/campaign.h"

#include "common/fail.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Larger than any batch of rows, so that the file only ever grows by whole lines. */
enum { TABLE_BUFFER_BYTES = 1 << 20 };

static bool belongs_to_campaign(const char *name) {
  static const char *const patterns[] = {"*.meta", "zoo.csv", "model.json", "platform.xml",
                                         "hostfile"};
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    if (fnmatch(patterns[i], name, 0) == 0)
      return true;
  return false;
}

char *sz_campaign_check(const char *folder) {
  DIR *entries = opendir(folder);
  if (!entries)
    return errno == ENOENT ? NULL : sz_format("cannot use %s: %s", folder, strerror(errno));
  char *problem = NULL;
  for (const struct dirent *entry; !problem && (entry = readdir(entries));)
    if (belongs_to_campaign(entry->d_name))
      problem = sz_format("%s already holds a campaign: choose another folder", folder);
  closedir(entries);
  return problem;
}

char *sz_campaign_create(const char *folder) {
  char *problem = sz_campaign_check(folder);
  char *path = sz_format("%s/", folder);
  for (char *slash = path; !problem && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
      problem = sz_format("cannot create %s: %s", path, strerror(errno));
    *slash = '/';
  }
  free(path);
  return problem;
}

void sz_table_open(struct sz_table *table, const char *folder, const char *name,
                   const char *header) {
  table->path = sz_format("%s/%s.csv", folder, name);
  table->file = fopen(table->path, "w+x");
  if (!table->file)
    sz_fail("cannot create %s: %s", table->path, strerror(errno));
  table->buffer = sz_allocate(TABLE_BUFFER_BYTES, 1);
  setvbuf(table->file, table->buffer, _IOFBF, TABLE_BUFFER_BYTES);
  fprintf(table->file, "%s\n", header);
  sz_table_flush(table);
}

void sz_table_flush(struct sz_table *table) {
  if (fflush(table->file) != 0 || ferror(table->file))
    sz_fail("cannot write %s: %s", table->path, strerror(errno));
}

void sz_table_close(struct sz_table *table) {
  if (fclose(table->file) != 0)
    sz_fail("cannot write %s: %s", table->path, strerror(errno));
  free(table->buffer);
  free(table->path);
}

void sz_table_finish(struct sz_table *table, struct sz_metadata *metadata, const char *key) {
  sz_table_flush(table);
  rewind(table->file);
  long lines = 0;
  for (int letter; (letter = getc_unlocked(table->file)) != EOF;)
    lines += letter == '\n';
  sz_metadata_set(metadata, key, "%ld", lines - 1);
  sz_table_close(table);
}
