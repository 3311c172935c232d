#include "files/view.h"

#include "protocols/typemap.h"

#include <sys/stat.h>
#include <unistd.h>

struct pass {
  int descriptor;
  MPI_Offset displacement;
  MPI_Offset end; /* of the file for a read, and of the runs so far for a write */
  char *packed;
  MPI_Aint moved;
  bool has_failed;
};

static void walk(const struct sz_view *view, MPI_Offset position, MPI_Aint bytes,
                 sz_run_visitor *visit, void *subject) {
  MPI_Aint skipped = (MPI_Aint)position * sz_typemap(view->elementary)->bytes;
  sz_typemap_walk(sz_typemap(view->tile), skipped, bytes, visit, subject);
}

static void note_offset(MPI_Aint offset, MPI_Aint bytes, void *subject) {
  (void)bytes;
  *(MPI_Offset *)subject += offset;
}

MPI_Offset sz_view_byte(const struct sz_view *view, MPI_Offset position) {
  MPI_Offset byte = view->displacement;
  walk(view, position, 1, note_offset, &byte);
  return byte;
}

MPI_Offset sz_file_bytes(int descriptor) {
  struct stat facts = {0};
  fstat(descriptor, &facts);
  return facts.st_size;
}

MPI_Offset sz_view_end(const struct sz_view *view, int descriptor) {
  MPI_Offset file_bytes = sz_file_bytes(descriptor);
  MPI_Offset low = 0;
  for (MPI_Offset high = sz_typemap(view->tile)->bytes ? file_bytes : 0; low < high;) {
    MPI_Offset middle = (low + high) / 2;
    if (sz_view_byte(view, middle) < file_bytes)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void move(struct pass *pass, MPI_Offset from, MPI_Offset to, bool writes) {
  while (from < to && !pass->has_failed) {
    ssize_t done = to - from;
    if (pass->packed && writes)
      done = pwrite(pass->descriptor, pass->packed + pass->moved, (size_t)done, from);
    else if (pass->packed)
      done = pread(pass->descriptor, pass->packed + pass->moved, (size_t)done, from);
    pass->has_failed = done <= 0;
    pass->moved += done;
    from += done;
  }
}

static void read_run(MPI_Aint offset, MPI_Aint bytes, void *subject) {
  struct pass *pass = subject;
  MPI_Offset from = pass->displacement + offset;
  move(pass, from, from + bytes < pass->end ? from + bytes : pass->end, false);
}

static void write_run(MPI_Aint offset, MPI_Aint bytes, void *subject) {
  struct pass *pass = subject;
  pass->end = pass->displacement + offset + bytes;
  move(pass, pass->end - bytes, pass->end, true);
}

MPI_Aint sz_view_read(const struct sz_view *view, int descriptor, MPI_Offset position, void *packed,
                      MPI_Aint bytes) {
  struct pass pass = {descriptor, view->displacement, sz_file_bytes(descriptor), packed, 0, false};
  walk(view, position, bytes, read_run, &pass);
  return pass.has_failed ? -1 : pass.moved;
}

MPI_Aint sz_view_write(const struct sz_view *view, int descriptor, MPI_Offset position,
                       const void *packed, MPI_Aint bytes) {
  struct pass pass = {descriptor, view->displacement, 0, (char *)packed, 0, false};
  walk(view, position, bytes, write_run, &pass);
  if (!packed && pass.end > sz_file_bytes(descriptor))
    pass.has_failed = ftruncate(descriptor, pass.end) != 0;
  return pass.has_failed ? -1 : pass.moved;
}
