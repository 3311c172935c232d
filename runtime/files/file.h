/* A file of MPI-IO, as each of its ranks has it. The data goes to a real file at once; the time
 * comes from storage.h. Functions that return an int return MPI's error code. */
#ifndef SZ_FILE_H
#define SZ_FILE_H

#include "files/view.h"
#include "protocols/cohorts.h"

struct sz_shared_file {
  int descriptor;
  char *path;
  MPI_Offset pointer;
  long turns;
  int error;               /* of the last collective call */
  MPI_Offset displacement; /* what MPI_DISPLACEMENT_CURRENT stood for */
  struct sz_ordered_part {
    MPI_Offset length, position;
  } ordered[];
};

struct sz_file {
  struct sz_cohort *cohort;
  struct sz_shared_file *shared;
  MPI_Comm comm;
  int member, mode, is_atomic;
  long turns;
  struct sz_view view;
  MPI_Offset pointer;
  MPI_Status split; /* of the access between its begin and its end */
};

/* All ranks call these together. */
int sz_file_open(MPI_Comm comm, const char *name, int mode, struct sz_file **file);
int sz_file_close(struct sz_file *file);
int sz_file_resize(struct sz_file *file, MPI_Offset bytes, bool may_shrink);
int sz_file_set_view(struct sz_file *file, struct sz_view view);
int sz_file_seek_shared(struct sz_file *file, MPI_Offset offset, int whence);

int sz_file_seek(const struct sz_file *file, MPI_Offset *pointer, MPI_Offset offset, int whence);
int sz_file_delete(const char *name);

enum sz_positioning { SZ_AT_OFFSET, SZ_AT_OWN_POINTER, SZ_AT_SHARED_POINTER, SZ_IN_RANK_ORDER };

struct sz_file_access {
  bool writes;
  enum sz_positioning positioning;
  MPI_Offset offset;
  const void *data;
  int count;
  MPI_Datatype type;
};

/* Moves the data, and takes no time for that. */
int sz_file_access(struct sz_file *file, const struct sz_file_access *access, MPI_Aint *bytes);

#endif
