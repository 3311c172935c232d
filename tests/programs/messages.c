/* messages SEED: a storm of point-to-point calls of every kind, whose values and statuses are all
 * checked. Every rank draws the same plan. Prints "all N messages right", or what was wrong. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 40, MESSAGES = 12, MOST_ITEMS = 30000, UNTOUCHED = -7 };

struct message {
  int from, to, tag, items, way, is_strided;
  int *data;
  MPI_Status status;
};

static unsigned long long state;
static int rank, ranks, checked;

static int draw(int count) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (int)((state >> 33) % (unsigned)count);
}

static void require(int is_right, const char *what) {
  if (is_right)
    return;
  printf("WRONG on rank %d: %s\n", rank, what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The type is freed while its request is under way, as MPI allows. */
static void start(struct message *message, int number, int sends, MPI_Comm comm,
                  MPI_Request *request) {
  int stride = 1 + (message->is_strided >> sends & 1);
  int *data = calloc((size_t)message->items + 1, 2 * sizeof *data);
  for (int i = 0; i < 2 * (message->items + 1); i++)
    data[i] = sends ? number * MOST_ITEMS + i / stride : UNTOUCHED;
  MPI_Datatype type = MPI_INT;
  if (stride == 2) {
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &type);
    MPI_Type_commit(&type);
  }
  int (*const ways[])(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                      MPI_Request *) = {MPI_Isend, MPI_Issend, MPI_Ibsend};
  if (sends)
    ways[message->way](data, message->items, type, message->to, message->tag, comm, request);
  else
    MPI_Irecv(data, message->items + 1, type, message->from,
              message->way ? MPI_ANY_TAG : message->tag, comm, request);
  if (stride == 2)
    MPI_Type_free(&type);
  message[sends ? MESSAGES : 0].data = data;
}

static void check(const struct message *message, int number, const MPI_Status *status) {
  int stride = 1 + (message->is_strided & 1);
  int items = 0;
  MPI_Get_count(status, MPI_INT, &items);
  require(items == message->items, "the count");
  require(status->MPI_SOURCE == message->from && status->MPI_TAG == message->tag, "the status");
  for (int i = 0; i < 2 * (items + 1); i++) {
    int is_sent = i % stride == 0 && i / stride < items;
    require(message->data[i] == (is_sent ? number * MOST_ITEMS + i / stride : UNTOUCHED),
            "a value");
  }
  checked++;
}

static void complete(int way, int count, MPI_Request *requests, MPI_Status *statuses) {
  int indices[2 * MESSAGES + 1];
  MPI_Status some[2 * MESSAGES + 1];
  int is_done = 0;
  if (way == 0)
    MPI_Waitall(count, requests, statuses);
  while (way == 1 && !is_done)
    MPI_Testall(count, requests, &is_done, statuses);
  for (int done = 0; way > 1 && done != MPI_UNDEFINED;) {
    if (way == 2) {
      MPI_Waitsome(count, requests, &done, indices, some);
    } else if (way == 3) {
      MPI_Testsome(count, requests, &done, indices, some);
    } else {
      MPI_Waitany(count, requests, indices, some);
      done = indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
    }
    for (int i = 0; i < done; i++)
      statuses[indices[i]] = some[i];
  }
}

/* A non-blocking collective, which SimGrid serves, is among the requests. */
static void storm(MPI_Comm comm) {
  struct message messages[2 * MESSAGES] = {0};
  MPI_Request requests[2 * MESSAGES + 1];
  MPI_Status statuses[2 * MESSAGES + 1];
  for (int i = 0; i < MESSAGES; i++) {
    struct message *message = &messages[i];
    message->from = draw(ranks), message->to = draw(ranks), message->tag = draw(3);
    message->items = draw(2) ? draw(20) : draw(MOST_ITEMS);
    message->way = draw(3), message->is_strided = draw(4);
    requests[i] = requests[MESSAGES + i] = MPI_REQUEST_NULL;
  }
  for (int pass = 0, first = draw(2); pass < 2; pass++)
    for (int i = 0, sends = pass ^ first; i < MESSAGES; i++)
      if (rank == (sends ? messages[i].from : messages[i].to))
        start(&messages[i], i, sends, comm, &requests[i + sends * MESSAGES]);
  int word = rank;
  MPI_Ibcast(&word, 1, MPI_INT, ranks - 1, comm, &requests[MESSAGES + MESSAGES]);
  complete(draw(5), 2 * MESSAGES + 1, requests, statuses);
  require(word == ranks - 1, "the broadcast");
  for (int i = 0; i < MESSAGES; i++)
    if (rank == messages[i].to)
      check(&messages[i], i, &statuses[i]);
  for (int i = 0; i < 2 * MESSAGES; i++)
    free(messages[i].data);
}

static void ring_of_other_calls(MPI_Comm comm) {
  int next = (rank + 1) % ranks;
  int previous = (rank + ranks - 1) % ranks;
  int word = rank;
  int got = -1;
  MPI_Status status;
  MPI_Request requests[2];
  MPI_Sendrecv_replace(&word, 1, MPI_INT, next, 5, MPI_ANY_SOURCE, 5, comm, &status);
  require(word == previous && status.MPI_SOURCE == previous, "MPI_Sendrecv_replace");
  MPI_Recv_init(&got, 1, MPI_INT, previous, 6, comm, &requests[0]);
  MPI_Send_init(&word, 1, MPI_INT, next, 6, comm, &requests[1]);
  for (word = 0; word < 3; word++) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, (MPI_Status[2]){0}); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    require(got == word, "a persistent request");
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Irecv(&got, 1, MPI_INT, previous, 7, comm, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &got);
  require(got, "MPI_Cancel");
  MPI_Bsend(&rank, 1, MPI_INT, next, 8, comm);
  MPI_Probe(MPI_ANY_SOURCE, 8, comm, &status);
  MPI_Iprobe(previous, 8, MPI_COMM_WORLD, &got, MPI_STATUS_IGNORE);
  require(!got, "a message of another communicator");
  MPI_Recv(&got, 1, MPI_INT, status.MPI_SOURCE, 8, comm, MPI_STATUS_IGNORE);
  require(got == previous, "MPI_Probe");
  MPI_Recv(&got, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &status);
  require(status.MPI_SOURCE == MPI_PROC_NULL, "MPI_PROC_NULL");
}

/* A large send must get through while its receiver waits in a call that SimGrid serves. */
static void send_across_a_split(void) {
  static int large[MOST_ITEMS];
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm half = MPI_COMM_NULL;
  if (rank == 0)
    MPI_Irecv(large, MOST_ITEMS, MPI_INT, ranks - 1, 9, MPI_COMM_WORLD, &request);
  if (rank == ranks - 1 && ranks > 1)
    MPI_Send(large, MOST_ITEMS, MPI_INT, 0, 9, MPI_COMM_WORLD);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&half);
}

static void pass_on(const void *out, void *in, MPI_Datatype out_type, MPI_Datatype in_type) {
  MPI_Request requests[2];
  MPI_Type_commit(&out_type);
  MPI_Type_commit(&in_type);
  MPI_Irecv(in, 1, in_type, (rank + ranks - 1) % ranks, 10, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 1, out_type, (rank + 1) % ranks, 10, MPI_COMM_WORLD, &requests[1]);
  MPI_Type_free(&out_type);
  MPI_Type_free(&in_type);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static MPI_Datatype three_at(const int *words) {
  MPI_Aint address = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Get_address(words, &address);
  MPI_Type_create_struct(1, (int[]){3}, &address, (MPI_Datatype[]){MPI_INT}, &type);
  return type;
}

static void ring_of_other_types(void) {
  const int out[] = {10, 11, 12, 13, 14, 15};
  int in[] = {0, 0, 0};
  MPI_Datatype picked = MPI_DATATYPE_NULL;
  MPI_Datatype dense = MPI_DATATYPE_NULL;
  MPI_Type_indexed(3, (int[]){1, 1, 1}, (int[]){1, 3, 5}, MPI_INT, &picked);
  MPI_Type_vector(3, 1, 1, MPI_INT, &dense);
  pass_on(out, in, picked, dense);
  require(in[0] == 11 && in[1] == 13 && in[2] == 15, "an indexed type");
  pass_on(MPI_BOTTOM, MPI_BOTTOM, three_at(out), three_at(in));
  require(in[0] == 10 && in[1] == 11 && in[2] == 12, "MPI_BOTTOM");
  MPI_Datatype absolute = three_at(in);
  MPI_Type_commit(&absolute);
  in[1] = rank;
  MPI_Bcast(MPI_BOTTOM, 1, absolute, ranks - 1, MPI_COMM_WORLD);
  require(in[1] == ranks - 1, "a broadcast from MPI_BOTTOM");
  MPI_Type_free(&absolute);
}

/* The buffer is the program's again as soon as the request is seen to be done. */
static void look_before_waiting(void) {
  int got = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&got, 1, MPI_INT, rank, 11, MPI_COMM_WORLD, &request);
  MPI_Send(&rank, 1, MPI_INT, rank, 11, MPI_COMM_WORLD);
  for (int is_done = 0; !is_done;)
    MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
  require(got == rank, "MPI_Request_get_status");
  got = UNTOUCHED;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(got == UNTOUCHED, "a second delivery");
}

static int meet_once_more(MPI_Comm comm, int key, void *value, void *extra) {
  (void)key, (void)value, (void)extra;
  return MPI_Barrier(comm);
}

/* SimGrid tells none of these communicators from the others. */
static void twin_communicators(void) {
  MPI_Comm twins[] = {MPI_COMM_NULL, MPI_COMM_NULL, MPI_COMM_SELF};
  MPI_Request requests[3];
  const int words[] = {0, 1, 2};
  for (int i = 0; i < 2; i++)
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &twins[i]);
  for (int i = 0, own, size; i < 3; i++) {
    int twin = (rank + i) % 3;
    MPI_Comm_rank(twins[twin], &own);
    MPI_Comm_size(twins[twin], &size);
    MPI_Isend(&words[twin], 1, MPI_INT, (own + 1) % size, 0, twins[twin], &requests[i]);
  }
  for (int twin = 2, got; twin >= 0; twin--) {
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, twins[twin], MPI_STATUS_IGNORE);
    require(got == twin, "a message of a twin communicator");
  }
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, meet_once_more, &key, NULL);
  MPI_Comm_set_attr(twins[1], key, &key);
  MPI_Comm_disconnect(&twins[0]);
  MPI_Comm_free(&twins[1]);
  MPI_Comm_free_keyval(&key);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  state = strtoull(argv[1], NULL, 10);
  static int attached[4 * MESSAGES * MOST_ITEMS];
  MPI_Buffer_attach(attached, sizeof attached);
  send_across_a_split();
  ring_of_other_types();
  look_before_waiting();
  twin_communicators();
  twin_communicators();
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    storm(comm);
    MPI_Barrier(comm);
    ring_of_other_calls(comm);
    MPI_Comm_free(&comm);
  }
  MPI_Allreduce(MPI_IN_PLACE, &checked, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("all %d messages right\n", checked);
  MPI_Finalize();
  return 0;
}
