/* Each rank sends to a few others, in every mode. */
#include "random.h"

#include <stdio.h>

enum { STYLES = 6 };

static void note_status(struct step *step, const MPI_Status *status) {
  int count = 0;
  MPI_Get_count(status, MPI_INT, &count);
  note(step, count);
  note(step, status->MPI_SOURCE);
  note(step, status->MPI_TAG);
}

/* What one rank packs, the other receives with a datatype. */
static void send_packed(struct step *step, struct items out, int length, int to, int tag) {
  int *packed = new_integers(step, length);
  int bytes = 0;
  MPI_Pack(out.data, out.count, out.type, packed, length * (int)sizeof(int), &bytes, step->comm);
  MPI_Isend(packed, bytes, MPI_PACKED, to, tag, step->comm, next_request(step));
}

static void send(struct step *step, int style, struct items out, int length, int to, int tag) {
  if (style == 0) {
    MPI_Request *request = next_request(step);
    MPI_Send_init(out.data, out.count, out.type, to, tag, step->comm, request);
    MPI_Start(request);
  } else if (style == 1) {
    MPI_Issend(out.data, out.count, out.type, to, tag, step->comm, next_request(step));
  } else if (style == 2) {
    send_packed(step, out, length, to, tag);
  } else {
    MPI_Isend(out.data, out.count, out.type, to, tag, step->comm, next_request(step));
  }
}

static void shift(struct step *step, int style, int tag) {
  int length = draw_length(step);
  int distance = draw(&step->common, step->size);
  int to = (step->rank + distance) % step->size;
  int from = (step->rank - distance + step->size) % step->size;
  struct items out = new_items(step, length, 1);
  struct items in = new_items(step, length, 2); /* a receive may have more room */
  MPI_Status status;
  if (style == STYLES - 1) {
    MPI_Sendrecv_replace(out.data, out.count, out.type, to, tag, from, tag, step->comm, &status);
    note_status(step, &status);
    return;
  }
  send(step, style, out, length, to, tag);
  if (style == STYLES - 2) {
    MPI_Probe(from, tag, step->comm, &status);
    note_status(step, &status);
    MPI_Recv(in.data, 2 * in.count, in.type, from, tag, step->comm, &status);
    note_status(step, &status);
  } else {
    MPI_Irecv(in.data, 2 * in.count, in.type, from, tag, step->comm, next_request(step));
  }
}

/* Few tags, so that the order of the messages decides which meets which. */
void start_messages(struct step *step) {
  int style = draw(&step->common, STYLES);
  int tag = draw(&step->common, 2);
  snprintf(step->name, sizeof step->name, "messages %d", style);
  for (int left = 1 + draw(&step->common, 3); left > 0; left--)
    shift(step, style, tag);
}
