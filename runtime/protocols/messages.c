#include "protocols/messages.h"

#include "protocols/requests.h"

bool sz_messages_are_ours(void) { return sz_self() && sz_paths_are_on(); }

static struct sz_request *start(struct sz_transfer transfer, double factor) {
  transfer.is_collective = true;
  struct sz_request *request = sz_request_new(&transfer);
  request->cost_factor = factor;
  sz_request_start(request, false);
  return request;
}

struct sz_request *sz_start_send(const void *data, int count, MPI_Datatype type, int to,
                                 MPI_Comm comm, double factor) {
  return start((struct sz_transfer){SZ_SEND, data, count, type, to, .comm = comm}, factor);
}

struct sz_request *sz_start_receive(void *data, int count, MPI_Datatype type, int from,
                                    MPI_Comm comm) {
  return start((struct sz_transfer){SZ_RECEIVE, data, count, type, from, .comm = comm}, 1);
}

void sz_finish(struct sz_request *const *requests, int count) {
  for (int i = 0; i < count; i++) {
    sz_request_wait(requests[i]);
    sz_request_free(requests[i]);
  }
}

void sz_spend(double duration_s) { sz_processor_spend(sz_self(), duration_s); }
