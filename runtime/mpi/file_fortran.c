/* The Fortran calls that open, close and describe a file. SimGrid's take the handle for a file of
 * its own. */
#include "common/fail.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

/* Without its blanks at both ends. The caller frees it. */
static char *c_string(const char *text, size_t length) {
  for (; length > 0 && *text == ' '; length--)
    text++;
  while (length > 0 && text[length - 1] == ' ')
    length--;
  return sz_format("%.*s", (int)length, text);
}

void mpi_file_open_(const int *comm, const char *name, const int *mode, const int *info, int *file,
                    int *error, size_t length) {
  char *path = c_string(name, length);
  MPI_File handle = MPI_FILE_NULL;
  *error = MPI_File_open(PMPI_Comm_f2c(*comm), path, *mode, PMPI_Info_f2c(*info), &handle);
  *file = MPI_File_c2f(handle);
  free(path);
}

void mpi_file_close_(int *file, int *error) {
  MPI_File handle = MPI_File_f2c(*file);
  *error = MPI_File_close(&handle);
  *file = MPI_File_c2f(handle);
}

void mpi_file_delete_(const char *name, const int *info, int *error, size_t length) {
  char *path = c_string(name, length);
  *error = MPI_File_delete(path, PMPI_Info_f2c(*info));
  free(path);
}

void mpi_file_set_view_(const int *file, const MPI_Offset *displacement, const int *elementary,
                        const int *tile, const char *representation, const int *info, int *error,
                        size_t length) {
  char *name = c_string(representation, length);
  *error = MPI_File_set_view(MPI_File_f2c(*file), *displacement, PMPI_Type_f2c(*elementary),
                             PMPI_Type_f2c(*tile), name, PMPI_Info_f2c(*info));
  free(name);
}

void mpi_file_get_view_(const int *file, MPI_Offset *displacement, int *elementary, int *tile,
                        char *representation, int *error, size_t length) {
  char name[MPI_MAX_DATAREP_STRING] = "";
  MPI_Datatype types[2] = {MPI_DATATYPE_NULL, MPI_DATATYPE_NULL};
  *error = MPI_File_get_view(MPI_File_f2c(*file), displacement, &types[0], &types[1], name);
  *elementary = PMPI_Type_c2f(types[0]);
  *tile = PMPI_Type_c2f(types[1]);
  memset(representation, ' ', length);
  memcpy(representation, name, strnlen(name, length));
}

void mpi_file_get_info_(const int *file, int *info, int *error) {
  MPI_Info handle = MPI_INFO_NULL;
  *error = MPI_File_get_info(MPI_File_f2c(*file), &handle);
  *info = PMPI_Info_c2f(handle);
}

void mpi_file_get_group_(const int *file, int *group, int *error) {
  MPI_Group handle = MPI_GROUP_NULL;
  *error = MPI_File_get_group(MPI_File_f2c(*file), &handle);
  *group = PMPI_Group_c2f(handle);
}

void mpi_file_sync_(const int *file, int *error) { *error = MPI_File_sync(MPI_File_f2c(*file)); }

#define BARE(...) __VA_ARGS__
#define PLAIN(name, parameters, ...)                                                               \
  void mpi_file_##name##_(const int *file, BARE parameters, int *error) {                          \
    *error = MPI_File_##name(MPI_File_f2c(*file), __VA_ARGS__);                                    \
  }

PLAIN(set_size, (const MPI_Offset *bytes), *bytes)
PLAIN(preallocate, (const MPI_Offset *bytes), *bytes)
PLAIN(get_size, (MPI_Offset * bytes), bytes)
PLAIN(seek, (const MPI_Offset *offset, const int *whence), *offset, *whence)
PLAIN(seek_shared, (const MPI_Offset *offset, const int *whence), *offset, *whence)
PLAIN(get_position, (MPI_Offset * position), position)
PLAIN(get_position_shared, (MPI_Offset * position), position)
PLAIN(get_byte_offset, (const MPI_Offset *position, MPI_Offset *byte), *position, byte)
PLAIN(get_amode, (int *mode), mode)
PLAIN(get_atomicity, (int *is_atomic), is_atomic)
PLAIN(set_atomicity, (const int *is_atomic), *is_atomic)
PLAIN(get_type_extent, (const int *type, MPI_Aint *extent), PMPI_Type_f2c(*type), extent)
PLAIN(set_info, (const int *info), PMPI_Info_f2c(*info))
PLAIN(set_errhandler, (const int *handler), PMPI_Errhandler_f2c(*handler))
