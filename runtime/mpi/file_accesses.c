/* MPI's calls that read and write a file, for C and for Fortran. */
#include "common/fail.h"
#include "files/storage.h"
#include "mpi/files.h"
#include "mpi/handles.h"
#include "protocols/messages.h"

#include <limits.h>

static int start(struct sz_file *file, struct sz_file_access access, struct sz_request **request) {
  MPI_Aint bytes = 0;
  int error = sz_file_access(file, &access, &bytes);
  if (error)
    return error;
  *request = sz_storage_start((double)bytes);
  (*request)->file_bytes = bytes < INT_MAX ? (int)bytes : INT_MAX;
  return MPI_SUCCESS;
}

static int start_alone(struct sz_file *file, struct sz_file_access access, MPI_Request *handle) {
  if (!sz_messages_are_ours())
    sz_fail("non-blocking MPI-IO cannot run while SMPI's own options time the messages");
  struct sz_request *request = NULL;
  int error = start(file, access, &request);
  *handle = request ? sz_handle_new(request) : MPI_REQUEST_NULL;
  return error;
}

static int alone(struct sz_file *file, struct sz_file_access access, MPI_Status *status) {
  struct sz_request *request = NULL;
  int error = start(file, access, &request);
  if (request) {
    sz_request_wait(request);
    sz_request_conclude(request, status);
    sz_request_free(request);
  }
  return error;
}

/* Libraries first exchange what each rank wants. */
static int together(struct sz_file *file, struct sz_file_access access, MPI_Status *status) {
  PMPI_Barrier(file->comm);
  return alone(file, access, status);
}

static int end_split(const struct sz_file *file, MPI_Status *status) {
  if (status != MPI_STATUS_IGNORE)
    *status = file->split;
  return MPI_SUCCESS;
}

extern int mpi_bottom_, mpi_status_ignore_;

static void *c_buffer(void *data) { return data == &mpi_bottom_ ? MPI_BOTTOM : data; }

static MPI_Status *c_status(void *status) {
  return status == &mpi_status_ignore_ ? MPI_STATUS_IGNORE : status;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define read_WRITES false
#define write_WRITES true
#define read_BUFFER void *data
#define write_BUFFER const void *data

/* What each way of positioning adds to the parameters and the arguments. */
#define AT_C MPI_Offset offset,
#define AT_FORTRAN const MPI_Offset *offset,
#define AT_PASSED *offset,
#define AT_OFFSET offset
#define POINTER_C
#define POINTER_FORTRAN
#define POINTER_PASSED
#define POINTER_OFFSET 0

#define PARAMETERS(verb, at) MPI_File handle, at##_C verb##_BUFFER, int count, MPI_Datatype type
#define ACCESS(verb, at, positioning)                                                              \
  (struct sz_file_access) { verb##_WRITES, positioning, at##_OFFSET, data, count, type }
#define FORTRAN_PARAMETERS(at)                                                                     \
  const int *file, at##_FORTRAN void *data, const int *count, const int *type
#define FORTRAN_ARGUMENTS(at)                                                                      \
  MPI_File_f2c(*file), at##_PASSED c_buffer(data), *count, PMPI_Type_f2c(*type)

#define BLOCKING(verb, form, at, positioning, manner)                                              \
  SZ_FILE_CALL(MPI_File_##verb##form, (PARAMETERS(verb, at), MPI_Status * status),                 \
               manner(file, ACCESS(verb, at, positioning), status))                                \
  void mpi_file_##verb##form##_(FORTRAN_PARAMETERS(at), void *status, int *error) {                \
    *error = MPI_File_##verb##form(FORTRAN_ARGUMENTS(at), c_status(status));                       \
  }

#define NON_BLOCKING(verb, form, at, positioning)                                                  \
  SZ_FILE_CALL(MPI_File_i##verb##form, (PARAMETERS(verb, at), MPI_Request * request),              \
               start_alone(file, ACCESS(verb, at, positioning), request))                          \
  void mpi_file_i##verb##form##_(FORTRAN_PARAMETERS(at), int *number, int *error) {                \
    MPI_Request request = MPI_REQUEST_NULL;                                                        \
    *error = MPI_File_i##verb##form(FORTRAN_ARGUMENTS(at), &request);                              \
    *number = PMPI_Request_c2f(request);                                                           \
  }

/* As in ROMIO, the begin does all the work. */
#define SPLIT(verb, form, at, positioning, manner)                                                 \
  SZ_FILE_CALL(MPI_File_##verb##form##_begin, (PARAMETERS(verb, at)),                              \
               manner(file, ACCESS(verb, at, positioning), &file->split))                          \
  SZ_FILE_CALL(MPI_File_##verb##form##_end, (MPI_File handle, verb##_BUFFER, MPI_Status * status), \
               ((void)data, end_split(file, status)))                                              \
  void mpi_file_##verb##form##_begin_(FORTRAN_PARAMETERS(at), int *error) {                        \
    *error = MPI_File_##verb##form##_begin(FORTRAN_ARGUMENTS(at));                                 \
  }                                                                                                \
  void mpi_file_##verb##form##_end_(const int *file, void *data, void *status, int *error) {       \
    *error = MPI_File_##verb##form##_end(MPI_File_f2c(*file), data, c_status(status));             \
  }

#define ALL_FORMS(verb)                                                                            \
  BLOCKING(verb, , POINTER, SZ_AT_OWN_POINTER, alone)                                              \
  BLOCKING(verb, _at, AT, SZ_AT_OFFSET, alone)                                                     \
  BLOCKING(verb, _shared, POINTER, SZ_AT_SHARED_POINTER, alone)                                    \
  BLOCKING(verb, _all, POINTER, SZ_AT_OWN_POINTER, together)                                       \
  BLOCKING(verb, _at_all, AT, SZ_AT_OFFSET, together)                                              \
  BLOCKING(verb, _ordered, POINTER, SZ_IN_RANK_ORDER, alone)                                       \
  NON_BLOCKING(verb, , POINTER, SZ_AT_OWN_POINTER)                                                 \
  NON_BLOCKING(verb, _at, AT, SZ_AT_OFFSET)                                                        \
  NON_BLOCKING(verb, _shared, POINTER, SZ_AT_SHARED_POINTER)                                       \
  NON_BLOCKING(verb, _all, POINTER, SZ_AT_OWN_POINTER)                                             \
  NON_BLOCKING(verb, _at_all, AT, SZ_AT_OFFSET)                                                    \
  SPLIT(verb, _all, POINTER, SZ_AT_OWN_POINTER, together)                                          \
  SPLIT(verb, _at_all, AT, SZ_AT_OFFSET, together)                                                 \
  SPLIT(verb, _ordered, POINTER, SZ_IN_RANK_ORDER, alone)
// NOLINTEND(bugprone-macro-parentheses)

ALL_FORMS(read)
ALL_FORMS(write)
