/* MPI's calls that open, close and describe a file. SimGrid's own files need a simulated disk, and
 * hold no data. So the handle is an empty window of SimGrid's, which keeps the hints and the error
 * handler, and has a number for Fortran. */
#include "mpi/files.h"

#include "common/fail.h"
#include "files/storage.h"
#include "protocols/typemap.h"

#include <string.h>

static int key = MPI_KEYVAL_INVALID;

struct sz_file *sz_file(MPI_File handle) {
  struct sz_file *file = NULL;
  if (handle != MPI_FILE_NULL)
    SZ_SIMGRID(PMPI_Win_get_attr)((MPI_Win)handle, key, &file, &(int){0});
  return file;
}

static MPI_Win new_holder(MPI_Info info, MPI_Errhandler handler) {
  MPI_Win holder = MPI_WIN_NULL;
  SZ_SIMGRID(PMPI_Win_create)(NULL, 0, 1, info, MPI_COMM_SELF, &holder);
  PMPI_Win_set_errhandler(holder, handler);
  return holder;
}

/* MPI_FILE_NULL has a handler too, which new files inherit. */
static MPI_Win holder_of(MPI_File handle) {
  static MPI_Win *defaults;
  if (handle != MPI_FILE_NULL)
    return (MPI_Win)handle;
  if (!sz_self())
    sz_fail("MPI-IO was called outside MPI_Init and MPI_Finalize");
  if (!defaults)
    defaults = sz_allocate((size_t)sz_rank_count, sizeof(MPI_Win));
  MPI_Win *own = &defaults[sz_self()->number];
  if (!*own)
    *own = new_holder(MPI_INFO_NULL, MPI_ERRORS_RETURN);
  return *own;
}

/* Its holder keeps it alive. */
static MPI_Errhandler handler_of(MPI_File handle) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Win_get_errhandler(holder_of(handle), &handler);
  PMPI_Errhandler_free(&(MPI_Errhandler){handler});
  return handler;
}

int sz_file_report(const char *call, MPI_File handle, int error) {
  if (error == MPI_SUCCESS || handler_of(handle) == MPI_ERRORS_RETURN)
    return error;
  if (handler_of(handle) == MPI_ERRORS_ARE_FATAL) {
    char text[MPI_MAX_ERROR_STRING] = "";
    PMPI_Error_string(error, text, &(int){0});
    sz_fail("%s failed on rank %d: %s", call, sz_self()->number, text);
  }
  PMPI_Win_call_errhandler(holder_of(handle), error);
  return error;
}

int MPI_File_open(MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *handle) {
  sz_enter("MPI_File_open");
  MPI_Errhandler handler = handler_of(MPI_FILE_NULL);
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &key, NULL);
  struct sz_file *file = NULL;
  int error = comm == MPI_COMM_NULL ? MPI_ERR_COMM : sz_file_open(comm, name, mode, &file);
  *handle = file ? (MPI_File)new_holder(info, handler) : MPI_FILE_NULL;
  if (file)
    PMPI_Win_set_attr((MPI_Win)*handle, key, file);
  sz_leave();
  return sz_file_report("MPI_File_open", MPI_FILE_NULL, error);
}

int MPI_File_close(MPI_File *handle) {
  struct sz_file *file = sz_file(*handle);
  sz_enter("MPI_File_close");
  int error = sz_file_report("MPI_File_close", *handle, file ? sz_file_close(file) : MPI_ERR_FILE);
  if (file)
    SZ_SIMGRID(PMPI_Win_free)(&(MPI_Win){(MPI_Win)*handle});
  *handle = MPI_FILE_NULL;
  sz_leave();
  return error;
}

int MPI_File_delete(const char *name, MPI_Info info) {
  (void)info;
  sz_enter("MPI_File_delete");
  int error = sz_file_delete(name);
  sz_leave();
  return sz_file_report("MPI_File_delete", MPI_FILE_NULL, error);
}

int MPI_File_create_errhandler(MPI_File_errhandler_function *function, MPI_Errhandler *handler) {
  return PMPI_Win_create_errhandler((MPI_Win_errhandler_function *)function, handler);
}

int MPI_File_set_errhandler(MPI_File handle, MPI_Errhandler handler) {
  return PMPI_Win_set_errhandler(holder_of(handle), handler);
}

int MPI_File_get_errhandler(MPI_File handle, MPI_Errhandler *handler) {
  return PMPI_Win_get_errhandler(holder_of(handle), handler);
}

int MPI_File_call_errhandler(MPI_File handle, int error) {
  sz_file_report("MPI_File_call_errhandler", handle, error);
  return MPI_SUCCESS;
}

/* SimGrid's mpif.h gives MPI_FILE_NULL the number 0. */
MPI_Fint MPI_File_c2f(MPI_File handle) { return handle ? PMPI_Win_c2f((MPI_Win)handle) + 1 : 0; }

MPI_File MPI_File_f2c(MPI_Fint number) { return (MPI_File)PMPI_Win_f2c(number - 1); }

SZ_BOTH_NAMES(MPI_File_open)
SZ_BOTH_NAMES(MPI_File_close)
SZ_BOTH_NAMES(MPI_File_delete)
SZ_BOTH_NAMES(MPI_File_create_errhandler)
SZ_BOTH_NAMES(MPI_File_set_errhandler)
SZ_BOTH_NAMES(MPI_File_get_errhandler)
SZ_BOTH_NAMES(MPI_File_call_errhandler)
SZ_BOTH_NAMES(MPI_File_c2f)
SZ_BOTH_NAMES(MPI_File_f2c)

static int set_view(struct sz_file *file, struct sz_view view, const char *representation) {
  if (strcasecmp(representation, "native") != 0 && strcasecmp(representation, "internal") != 0)
    sz_fail("MPI_File_set_view: only the native data representation is simulated, not \"%s\"",
            representation);
  return sz_file_set_view(file, view);
}

/* The caller frees a derived type. */
static MPI_Datatype handed_out(MPI_Datatype type) {
  if (sz_typemap(type)->element != type)
    PMPI_Type_dup(type, &type);
  return type;
}

static int get_view(const struct sz_view *view, MPI_Offset *displacement, MPI_Datatype *elementary,
                    MPI_Datatype *tile, char *representation) {
  *displacement = view->displacement;
  *elementary = handed_out(view->elementary);
  *tile = handed_out(view->tile);
  memcpy(representation, "native", sizeof "native");
  return MPI_SUCCESS;
}

static int synchronise(const struct sz_file *file) {
  sz_storage_wait(0);
  return PMPI_Barrier(file->comm);
}

#define TELL(place, value) (*(place) = (value), MPI_SUCCESS)

SZ_FILE_CALL(MPI_File_set_view,
             (MPI_File handle, MPI_Offset displacement, MPI_Datatype elementary, MPI_Datatype tile,
              const char *representation, MPI_Info info),
             ((void)info,
              set_view(file, (struct sz_view){displacement, elementary, tile}, representation)))
SZ_FILE_CALL(MPI_File_get_view,
             (MPI_File handle, MPI_Offset *displacement, MPI_Datatype *elementary,
              MPI_Datatype *tile, char *representation),
             get_view(&file->view, displacement, elementary, tile, representation))
SZ_FILE_CALL(MPI_File_set_size, (MPI_File handle, MPI_Offset bytes),
             sz_file_resize(file, bytes, true))
SZ_FILE_CALL(MPI_File_preallocate, (MPI_File handle, MPI_Offset bytes),
             sz_file_resize(file, bytes, false))
SZ_FILE_CALL(MPI_File_sync, (MPI_File handle), synchronise(file))
SZ_FILE_CALL(MPI_File_seek, (MPI_File handle, MPI_Offset offset, int whence),
             sz_file_seek(file, &file->pointer, offset, whence))
SZ_FILE_CALL(MPI_File_seek_shared, (MPI_File handle, MPI_Offset offset, int whence),
             sz_file_seek_shared(file, offset, whence))
SZ_FILE_CALL(MPI_File_get_size, (MPI_File handle, MPI_Offset *bytes),
             (sz_storage_wait(0), TELL(bytes, sz_file_bytes(file->shared->descriptor))))
SZ_FILE_CALL(MPI_File_get_position, (MPI_File handle, MPI_Offset *position),
             TELL(position, file->pointer))
SZ_FILE_CALL(MPI_File_get_position_shared, (MPI_File handle, MPI_Offset *position),
             (sz_storage_wait(0), TELL(position, file->shared->pointer)))
SZ_FILE_CALL(MPI_File_get_byte_offset, (MPI_File handle, MPI_Offset position, MPI_Offset *byte),
             TELL(byte, sz_view_byte(&file->view, position)))
SZ_FILE_CALL(MPI_File_get_amode, (MPI_File handle, int *mode), TELL(mode, file->mode))
SZ_FILE_CALL(MPI_File_get_atomicity, (MPI_File handle, int *is_atomic),
             TELL(is_atomic, file->is_atomic))
SZ_FILE_CALL(MPI_File_set_atomicity, (MPI_File handle, int is_atomic),
             TELL(&file->is_atomic, is_atomic != 0))
SZ_FILE_CALL(MPI_File_get_group, (MPI_File handle, MPI_Group *group),
             PMPI_Comm_group(file->comm, group))
SZ_FILE_CALL(MPI_File_get_type_extent, (MPI_File handle, MPI_Datatype type, MPI_Aint *extent),
             PMPI_Type_extent(type, extent))
SZ_FILE_CALL(MPI_File_set_info, (MPI_File handle, MPI_Info info),
             PMPI_Win_set_info((MPI_Win)handle, info))
SZ_FILE_CALL(MPI_File_get_info, (MPI_File handle, MPI_Info *info),
             PMPI_Win_get_info((MPI_Win)handle, info))
