#include "files/storage.h"

#include "accounting/account.h"
#include "accounting/strands.h"
#include "accounting/watchdog.h"
#include "kernel/kernel.h"

#include <math.h>

static const double BYTES_PER_S = 1e9;
static const double LATENCY_S = 200e-6;

static double busy_until_s;

static void finish(void *end) {
  sz_watchdog_packets(-1);
  sz_end_finish(end);
}

struct sz_request *sz_storage_start(double bytes) {
  struct sz_request *request = sz_request_pending();
  sz_rank_settle(sz_self());
  busy_until_s = fmax(busy_until_s, sz_rank_now(sz_self())) + bytes / BYTES_PER_S;
  sz_account_assumed(SZ_ASSUMED_STORAGE, busy_until_s + LATENCY_S - sz_rank_now(sz_self()));
  request->end.moment = *sz_strand(sz_self());
  sz_moment_pass(&request->end.moment, SZ_SHARE_LIBRARY, sz_rank_now(sz_self()));
  sz_moment_pass(&request->end.moment, SZ_SHARE_STORAGE, busy_until_s + LATENCY_S);
  sz_watchdog_packets(1);
  sz_kernel_at(busy_until_s + LATENCY_S, finish, &request->end);
  return request;
}

void sz_storage_wait(double bytes) {
  struct sz_request *request = sz_storage_start(bytes);
  sz_request_wait(request);
  sz_request_free(request);
}
