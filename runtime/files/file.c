#include "files/file.h"

#include "common/fail.h"
#include "files/storage.h"
#include "kernel/kernel.h"
#include "protocols/communicators.h"
#include "protocols/payload.h"
#include "protocols/typemap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int error_if(bool has_failed) {
  static const int CLASSES[][2] = {
      {ENOENT, MPI_ERR_NO_SUCH_FILE}, {EEXIST, MPI_ERR_FILE_EXISTS},    {EACCES, MPI_ERR_ACCESS},
      {EROFS, MPI_ERR_READ_ONLY},     {ENOSPC, MPI_ERR_NO_SPACE},       {EDQUOT, MPI_ERR_QUOTA},
      {ENOTDIR, MPI_ERR_BAD_FILE},    {ENAMETOOLONG, MPI_ERR_BAD_FILE}, {EISDIR, MPI_ERR_BAD_FILE}};
  for (size_t i = 0; has_failed && i < sizeof CLASSES / sizeof *CLASSES; i++)
    if (CLASSES[i][0] == errno)
      return CLASSES[i][1];
  return has_failed ? MPI_ERR_IO : MPI_SUCCESS;
}

/* A name may start with the kind of its file system. */
static const char *path_of(const char *name) {
  static const char *const KINDS[] = {"ufs:", "nfs:", "lustre:", "gpfs:", "pvfs2:", "daos:"};
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
    if (strncmp(name, KINDS[i], strlen(KINDS[i])) == 0)
      return name + strlen(KINDS[i]);
  return name;
}

/* Waits for all ranks. The first to go on then acts for all, before any other runs. */
static bool acts_for_all(struct sz_file *file) {
  PMPI_Barrier(file->comm);
  bool is_first = ++file->turns > file->shared->turns;
  file->shared->turns = file->turns;
  return is_first;
}

static bool is_sound_mode(int mode) {
  int access = mode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR);
  if (access == MPI_MODE_RDONLY)
    return !(mode & (MPI_MODE_CREATE | MPI_MODE_EXCL));
  return access == MPI_MODE_WRONLY || (access == MPI_MODE_RDWR && !(mode & MPI_MODE_SEQUENTIAL));
}

static void open_for_all(struct sz_shared_file *shared, const char *name, int mode) {
  int flags = mode & MPI_MODE_RDONLY ? O_RDONLY : mode & MPI_MODE_WRONLY ? O_WRONLY : O_RDWR;
  if (mode & MPI_MODE_CREATE)
    flags |= O_CREAT | (mode & MPI_MODE_EXCL ? O_EXCL : 0);
  shared->descriptor = open(path_of(name), flags | O_CLOEXEC, 0666);
  shared->error = error_if(shared->descriptor < 0);
  if (shared->error)
    return;
  shared->path = sz_format("%s", path_of(name));
  if (mode & MPI_MODE_APPEND)
    shared->displacement = shared->pointer = sz_file_bytes(shared->descriptor);
}

static void replace_view(struct sz_file *file, struct sz_view view) {
  sz_kernel_hold_type(view.elementary);
  sz_kernel_hold_type(view.tile);
  sz_kernel_release_type(file->view.elementary);
  sz_kernel_release_type(file->view.tile);
  file->view = view;
}

static const struct sz_view BYTES = {0, MPI_BYTE, MPI_BYTE};

static int leave(struct sz_file *file) {
  int error = file->shared->error;
  replace_view(file, BYTES);
  sz_cohort_leave(file->cohort);
  PMPI_Comm_free(&file->comm);
  free(file);
  return error;
}

int sz_file_open(MPI_Comm comm, const char *name, int mode, struct sz_file **opened) {
  if (!is_sound_mode(mode))
    return MPI_ERR_AMODE;
  size_t size = (size_t)sz_communicator(comm)->size;
  struct sz_cohort *cohort = sz_cohort_join(
      "MPI_File_open", comm, sizeof(struct sz_shared_file) + size * sizeof(struct sz_ordered_part));
  struct sz_file *file = sz_allocate(1, sizeof *file);
  *file = (struct sz_file){cohort, cohort->shared, .member = sz_rank_in(comm), .mode = mode,
                           .view = BYTES};
  PMPI_Comm_dup(comm, &file->comm);
  if (acts_for_all(file))
    open_for_all(file->shared, name, mode);
  if (file->shared->error)
    return leave(file);
  file->pointer = file->shared->displacement;
  sz_storage_wait(0);
  *opened = file;
  return MPI_SUCCESS;
}

int sz_file_close(struct sz_file *file) {
  struct sz_shared_file *shared = file->shared;
  if (acts_for_all(file)) {
    shared->error = error_if(close(shared->descriptor) != 0);
    if (file->mode & MPI_MODE_DELETE_ON_CLOSE)
      unlink(shared->path);
    free(shared->path);
  }
  sz_storage_wait(0);
  return leave(file);
}

int sz_file_delete(const char *name) {
  sz_storage_wait(0);
  return error_if(unlink(path_of(name)) != 0);
}

int sz_file_resize(struct sz_file *file, MPI_Offset bytes, bool may_shrink) {
  struct sz_shared_file *shared = file->shared;
  if (bytes < 0 || file->mode & MPI_MODE_RDONLY)
    return bytes < 0 ? MPI_ERR_ARG : MPI_ERR_READ_ONLY;
  if (acts_for_all(file))
    shared->error = error_if((may_shrink || bytes > sz_file_bytes(shared->descriptor)) &&
                             ftruncate(shared->descriptor, bytes) != 0);
  sz_storage_wait(0);
  return shared->error;
}

int sz_file_set_view(struct sz_file *file, struct sz_view view) {
  if (view.elementary == MPI_DATATYPE_NULL || view.tile == MPI_DATATYPE_NULL)
    return MPI_ERR_TYPE;
  MPI_Aint unit = sz_typemap(view.elementary)->bytes;
  bool is_current = view.displacement == MPI_DISPLACEMENT_CURRENT;
  if (unit == 0 || sz_typemap(view.tile)->bytes % unit || (view.displacement < 0 && !is_current))
    return MPI_ERR_ARG;
  if (acts_for_all(file)) {
    file->shared->displacement = sz_view_byte(&file->view, file->shared->pointer);
    file->shared->pointer = 0;
  }
  if (is_current)
    view.displacement = file->shared->displacement;
  replace_view(file, view);
  file->pointer = 0;
  return MPI_SUCCESS;
}

int sz_file_seek(const struct sz_file *file, MPI_Offset *pointer, MPI_Offset offset, int whence) {
  if (whence == MPI_SEEK_CUR)
    offset += *pointer;
  else if (whence == MPI_SEEK_END)
    offset += sz_view_end(&file->view, file->shared->descriptor);
  else if (whence != MPI_SEEK_SET)
    return MPI_ERR_ARG;
  if (offset < 0)
    return MPI_ERR_ARG;
  *pointer = offset;
  return MPI_SUCCESS;
}

int sz_file_seek_shared(struct sz_file *file, MPI_Offset offset, int whence) {
  if (acts_for_all(file))
    file->shared->error = sz_file_seek(file, &file->shared->pointer, offset, whence);
  return file->shared->error;
}

static MPI_Offset advance(MPI_Offset *pointer, MPI_Offset length) {
  *pointer += length;
  return *pointer - length;
}

static MPI_Offset take_position(struct sz_file *file, const struct sz_file_access *access,
                                MPI_Offset length) {
  struct sz_shared_file *shared = file->shared;
  if (access->positioning == SZ_AT_OFFSET)
    return access->offset;
  if (access->positioning != SZ_IN_RANK_ORDER)
    return advance(access->positioning == SZ_AT_OWN_POINTER ? &file->pointer : &shared->pointer,
                   length);
  shared->ordered[file->member].length = length;
  if (acts_for_all(file))
    for (int member = 0; member < file->cohort->size; member++)
      shared->ordered[member].position = advance(&shared->pointer, shared->ordered[member].length);
  return shared->ordered[file->member].position;
}

static int check(const struct sz_file *file, const struct sz_file_access *access) {
  if (access->count < 0 || access->offset < 0)
    return access->count < 0 ? MPI_ERR_COUNT : MPI_ERR_ARG;
  if (access->type == MPI_DATATYPE_NULL)
    return MPI_ERR_TYPE;
  if (file->mode & (access->writes ? MPI_MODE_RDONLY : MPI_MODE_WRONLY))
    return access->writes ? MPI_ERR_READ_ONLY : MPI_ERR_ACCESS;
  MPI_Aint bytes = access->count * sz_typemap(access->type)->bytes;
  if (bytes > 0 && !access->data)
    return MPI_ERR_BUFFER;
  return bytes % sz_typemap(file->view.elementary)->bytes ? MPI_ERR_IO : MPI_SUCCESS;
}

int sz_file_access(struct sz_file *file, const struct sz_file_access *access, MPI_Aint *moved) {
  int error = check(file, access);
  if (error)
    return error;
  sz_rank_settle(sz_self());
  int descriptor = file->shared->descriptor;
  MPI_Aint bytes = access->count * sz_typemap(access->type)->bytes;
  MPI_Offset position =
      take_position(file, access, bytes / sz_typemap(file->view.elementary)->bytes);
  void *packed = NULL;
  if (access->writes) {
    packed = sz_pack(access->data, access->count, access->type);
    *moved = sz_view_write(&file->view, descriptor, position, packed, bytes);
  } else {
    packed = sz_is_folded(access->data) ? NULL : sz_allocate((size_t)bytes + 1, 1);
    *moved = sz_view_read(&file->view, descriptor, position, packed, bytes);
    sz_unpack(packed, (double)*moved, (void *)access->data, access->type);
  }
  error = error_if(*moved < 0);
  free(packed);
  return error;
}
