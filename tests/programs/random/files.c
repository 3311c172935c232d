/* Each rank writes through a view of its own, and reads it back in another manner. Then all append
 * in the order of their ranks, and read the whole file. */
#include "random.h"

#include <stdio.h>

enum { MANNERS = 7 };

#define ITEMS(items) (items).data, (items).count, (items).type

/* Both at position 1. */
#define ACCESS(verb)                                                                               \
  static void verb##_items(struct step *step, MPI_File file, int manner, struct items items) {     \
    MPI_Status status;                                                                             \
    MPI_Request request = MPI_REQUEST_NULL;                                                        \
    MPI_File_seek(file, 1, MPI_SEEK_SET);                                                          \
    if (manner == 0)                                                                               \
      MPI_File_##verb(file, ITEMS(items), &status);                                                \
    else if (manner == 1)                                                                          \
      MPI_File_##verb##_all(file, ITEMS(items), &status);                                          \
    else if (manner == 2)                                                                          \
      MPI_File_##verb##_at(file, 1, ITEMS(items), &status);                                        \
    else if (manner == 3)                                                                          \
      MPI_File_##verb##_at_all(file, 1, ITEMS(items), &status);                                    \
    else if (manner == 4)                                                                          \
      MPI_File_i##verb(file, ITEMS(items), &request);                                              \
    else if (manner == 5)                                                                          \
      MPI_File_i##verb##_at(file, 1, ITEMS(items), &request);                                      \
    else {                                                                                         \
      MPI_File_##verb##_at_all_begin(file, 1, ITEMS(items));                                       \
      MPI_File_##verb##_at_all_end(file, items.data, &status);                                     \
    }                                                                                              \
    if (request != MPI_REQUEST_NULL)                                                               \
      MPI_Wait(&request, &status);                                                                 \
    note_count(step, &status);                                                                     \
  }

static void note_count(struct step *step, const MPI_Status *status) {
  int count = 0;
  MPI_Get_count(status, MPI_INT, &count);
  note(step, count);
}

ACCESS(read)
ACCESS(write)

static struct items new_file_items(struct step *step, int length) {
  MPI_Datatype type = new_type(step, length, true);
  return (struct items){new_integers(step, span_of(type, 1)), 1, type};
}

static void synchronise(struct step *step, MPI_File file) {
  MPI_File_sync(file);
  MPI_Barrier(step->comm);
  MPI_File_sync(file);
}

/* Communicators that are disjoint have different first ranks. */
static MPI_File open_file(const struct step *step) {
  int first = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &first);
  MPI_Bcast(&first, 1, MPI_INT, 0, step->comm);
  char name[64];
  snprintf(name, sizeof name, "random-%d-%llx.dat", first, (unsigned long long)step->common);
  MPI_File file;
  MPI_File_open(step->comm, name, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  return file;
}

static void append_and_read(struct step *step, MPI_File file, int length) {
  MPI_Status status;
  MPI_Offset position = 0;
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_seek_shared(file, 0, MPI_SEEK_END);
  MPI_File_write_ordered(file, new_integers(step, step->size), step->rank, MPI_INT, &status);
  synchronise(step, file);
  MPI_File_write_shared(file, (int[]){7, 8}, 2, MPI_INT, &status);
  synchronise(step, file);
  MPI_File_get_position_shared(file, &position);
  note(step, position);
  length += step->size * (step->size + 2);
  MPI_File_read_at(file, 0, new_integers(step, length), length, MPI_INT, &status);
  note_count(step, &status);
}

void run_file(struct step *step) {
  int writing = draw(&step->common, MANNERS);
  int reading = draw(&step->common, MANNERS);
  snprintf(step->name, sizeof step->name, "file in manners %d and %d", writing, reading);
  int length = draw_length(step) % 2000;
  MPI_Datatype tile = new_type(step, length / 2 + 1, true);
  int share = span_of(tile, 2);
  MPI_Allreduce(MPI_IN_PLACE, &share, 1, MPI_INT, MPI_MAX, step->comm);
  MPI_Offset share_bytes = share * (MPI_Offset)sizeof(int);
  MPI_File file = open_file(step);
  MPI_File_set_size(file, step->size * share_bytes);
  MPI_File_set_view(file, step->rank * share_bytes, MPI_INT, tile, "native", MPI_INFO_NULL);
  write_items(step, file, writing, new_file_items(step, length));
  synchronise(step, file);
  read_items(step, file, reading, new_file_items(step, length));
  MPI_Offset position = 0;
  MPI_File_get_position(file, &position);
  note(step, position);
  append_and_read(step, file, step->size * share);
  MPI_File_close(&file);
}
