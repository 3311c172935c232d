/* What random/files.c leaves out: modes, faults, the file's end, and a padded struct. Rank 0 prints
 * a line for each. With BYTES, each rank writes that many, and rank 0 prints the time. */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

static int rank, handled;

static void tell(const char *what, long long value) {
  if (rank == 0)
    printf("%s %lld\n", what, value);
}

static int class_of(int error) {
  MPI_Error_class(error, &error);
  return error;
}

static int open_as(int mode, MPI_File *file) {
  return class_of(MPI_File_open(MPI_COMM_WORLD, "my records", mode, MPI_INFO_NULL, file));
}

static void count_fault(MPI_File *file, int *error, ...) {
  (void)file, (void)error;
  handled++;
}

struct record {
  double value;
  char mark;
};

static void write_records(MPI_File file) {
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct record, mark)},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &type);
  MPI_Type_commit(&type);
  struct record records[] = {{rank, 'a'}, {rank + 0.5, 'b'}};
  MPI_File_write_ordered(file, records, 2, type, MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
}

static void read_to_the_end(MPI_File file) {
  MPI_Datatype marks, elementary, tile;
  MPI_Offset offset;
  MPI_Status status;
  char text[MPI_MAX_DATAREP_STRING] = "";
  int count;
  MPI_Type_create_resized(MPI_CHAR, 0, sizeof(double) + 1, &marks);
  MPI_Type_commit(&marks);
  MPI_File_set_view(file, sizeof(double), MPI_CHAR, marks, "native", MPI_INFO_NULL);
  MPI_Type_free(&marks);
  MPI_File_seek(file, -1, MPI_SEEK_END);
  MPI_File_get_position(file, &offset);
  tell("last position", offset);
  MPI_File_get_byte_offset(file, offset, &offset);
  tell("last byte", offset);
  MPI_File_read(file, text, 1, MPI_CHAR, &status);
  tell("last mark is b", text[0] == 'b');
  MPI_File_get_view(file, &offset, &elementary, &tile, text);
  tell("view is kept", offset == sizeof(double) && elementary == MPI_CHAR);
  MPI_Type_free(&tile);
  MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
  MPI_File_read_at(file, 30, text, 20, MPI_BYTE, &status);
  MPI_Get_count(&status, MPI_BYTE, &count);
  tell("short read", count);
}

static void try_modes(void) {
  MPI_File file;
  MPI_Offset offset;
  MPI_Errhandler handler;
  tell("missing", open_as(MPI_MODE_RDONLY, &file) == MPI_ERR_NO_SUCH_FILE);
  tell("wrong mode", open_as(MPI_MODE_RDONLY | MPI_MODE_CREATE, &file) == MPI_ERR_AMODE);
  open_as(MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_EXCL, &file);
  write_records(file);
  MPI_File_close(&file);
  tell("exists",
       open_as(MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_EXCL, &file) == MPI_ERR_FILE_EXISTS);
  open_as(MPI_MODE_RDONLY | MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE, &file);
  MPI_File_get_position(file, &offset);
  tell("appends at", offset);
  MPI_File_create_errhandler(count_fault, &handler);
  MPI_File_set_errhandler(file, handler);
  MPI_Errhandler_free(&handler);
  int error = MPI_File_write(file, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE);
  tell("read only", class_of(error) == MPI_ERR_READ_ONLY && handled == 1);
  read_to_the_end(file);
  MPI_File_close(&file);
}

static void time_write(int bytes) {
  MPI_File file;
  char *data = calloc((size_t)bytes, 1);
  open_as(MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE, &file);
  double start = MPI_Wtime();
  MPI_File_write_at_all(file, (MPI_Offset)rank * bytes, data, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.9g\n", MPI_Wtime() - start);
  MPI_File_close(&file);
  free(data);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1)
    time_write(atoi(argv[1]));
  else
    try_modes();
  MPI_Finalize();
  return 0;
}
