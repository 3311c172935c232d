#include "jumbo/flows.h"

#include "common/simulated.h"
#include "core/forced_yield.h"
#include "core/messages.h"
#include "zoo/draws.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { CATS_FROM_BYTES = 1000, CATS_TO_BYTES = 100000, MEAN_CAT_BYTES = 21500 };
enum { BUFFERED_ELEPHANTS = 32 };
enum { REHEARSED_BYTES = 1 << 20, MOST_REHEARSALS = 64 };
enum { SMALLEST_CHAINED_BYTES = 1 << 18 }; /* smaller exchanges were seen to stay in step */

/* Only for a network that costs nothing, as in a simulation: time must still advance. */
static const double SHORTEST_ROUND_TRIP_S = 1e-6;

/* Long enough for a transfer that advances by itself to end. */
static const double PROGRESS_COMPUTING_IN_TRANSFERS = 1.5;

static const double CHAINED_REST_IN_TRANSFERS = 0.25;

struct part {
  const struct sz_flow *flow;
  const struct sz_flow_setting *setting;
  const struct sz_run *run;
  struct sz_flow_log *log;
  bool is_source;
  int peer;
  double origin;
};

static bool goes_on(const struct part *part) {
  return sz_now() - part->origin < part->setting->length_s &&
         part->log->count < SZ_MOST_FLOW_SAMPLES;
}

static void record(const struct part *part, int bytes, double pause_s, double start, double end) {
  part->log->samples[part->log->count++] =
      (struct sz_flow_sample){bytes, pause_s, start - part->origin, end - start};
}

static void send_payload(const struct part *part, int bytes) {
  sz_send(part->run->outgoing, bytes, part->peer, SZ_TAG_PAYLOAD);
}

static int receive_payload(const struct part *part) {
  return sz_receive_any_size(part->run->incoming, part->run->buffer_bytes, part->peer,
                             SZ_TAG_PAYLOAD);
}

static int draw_size(const struct part *part) {
  const struct sz_options *options = &part->run->options;
  double position = gsl_rng_uniform(part->setting->generator);
  if (part->flow->traffic == SZ_MICE)
    return sz_log_size(1, CATS_FROM_BYTES - 1, position);
  if (part->flow->traffic == SZ_CATS)
    return sz_log_size(CATS_FROM_BYTES, CATS_TO_BYTES, position);
  return sz_log_size(1, (int)fmin(options->max_size_bytes, SZ_LARGEST_LOCAL_BYTES), position);
}

static double ping_pong(const struct part *part, int bytes) {
  double start = sz_now();
  send_payload(part, bytes);
  receive_payload(part);
  return start;
}

/* As in the zoo, since inside a node a cold cache would outweigh the message. */
static void rehearse(const struct part *part, int bytes) {
  int rehearsed = (int)fmin(bytes, REHEARSED_BYTES);
  for (int i = 0; i < MOST_REHEARSALS && i * rehearsed < REHEARSED_BYTES / 4; i++)
    ping_pong(part, rehearsed);
}

static void probe(const struct part *part) {
  double one_way_s = part->run->latency_s + MEAN_CAT_BYTES * part->run->s_per_byte;
  double round_trip_s = fmax(2 * one_way_s, SHORTEST_ROUND_TRIP_S);
  while (goes_on(part)) {
    int bytes = draw_size(part);
    double pause_s =
        part->flow->pacing * round_trip_s * gsl_ran_flat(part->setting->generator, 0.2, 1.8);
    sz_pause(pause_s);
    if (part->flow->traffic == SZ_LOCAL && !SZ_SIMULATED)
      rehearse(part, bytes);
    double start = ping_pong(part, bytes);
    record(part, bytes, pause_s, start, sz_now());
  }
  send_payload(part, 0);
}

static void echo(const struct part *part) {
  for (int bytes; (bytes = receive_payload(part)) > 0;)
    send_payload(part, bytes);
}

/* A real sender of eager elephants is held back by its buffers, and a simulated one by nothing. */
static void send_elephant(const struct part *part, int bytes) {
  if (SZ_SIMULATED && (part->log->count + 1) % BUFFERED_ELEPHANTS == 0)
    MPI_Ssend(part->run->outgoing, bytes, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm);
  else
    send_payload(part, bytes);
}

/* The samples abut, so that they account for the whole time of the flow. */
static void stream(const struct part *part) {
  double start = part->origin;
  for (int bytes = 1; bytes > 0;) {
    if (part->is_source) {
      bytes = goes_on(part) ? part->setting->elephant_bytes : 0;
      send_elephant(part, bytes);
    } else {
      bytes = receive_payload(part);
    }
    double end = sz_now();
    if (bytes > 0)
      record(part, bytes, 0, start, end);
    start = end;
  }
}

/* What a rank does when it reaches an MPI_Sendrecv late, busy with other MPI calls until then. Its
 * peer starts the transfer before it hears of the other, whose answer then waits behind the data.
 */
static int exchange_late(const struct part *part, int sent) {
  MPI_Status status;
  for (int is_there = 0; !is_there; sz_relax())
    MPI_Iprobe(part->peer, SZ_TAG_PAYLOAD, sz_comm, &is_there, &status);
  int received = 0;
  MPI_Get_count(&status, MPI_BYTE, &received);
  MPI_Request requests[2];
  MPI_Irecv(part->run->incoming, received, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm,
            &requests[0]);
  MPI_Isend(part->run->outgoing, sent, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm, &requests[1]);
  sz_wait(&requests[0]);
  sz_wait(&requests[1]);
  return received;
}

static int exchange_in_step(const struct part *part, int sent) {
  MPI_Request request;
  MPI_Isend(part->run->outgoing, sent, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm, &request);
  int received = receive_payload(part);
  sz_wait(&request);
  return received;
}

/* As a loop of MPI_Sendrecv. Some libraries fall out of step by themselves, and stay so. */
static int exchange_chained(const struct part *part, int sent) {
  MPI_Status status;
  MPI_Sendrecv(part->run->outgoing, sent, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, part->run->incoming,
               part->run->buffer_bytes, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm, &status);
  int received = 0;
  MPI_Get_count(&status, MPI_BYTE, &received);
  return received;
}

static void exchange(const struct part *part) {
  double start = part->origin;
  int size_bytes = part->setting->elephant_bytes;
  int (*step)(const struct part *, int) = exchange_in_step;
  if (part->flow->traffic == SZ_STAGGERED && !part->is_source)
    step = exchange_late;
  if (part->flow->traffic == SZ_CHAINED) {
    step = exchange_chained;
    size_bytes = (int)fmax(size_bytes, SMALLEST_CHAINED_BYTES);
    /* Or a bucket that the phase before has emptied would set the two directions apart. */
    sz_pause(CHAINED_REST_IN_TRANSFERS * size_bytes * part->run->s_per_byte);
    start = sz_now();
  }
  /* MPI_Sendrecv spins, and cannot be polled. */
  bool forces_yield = step == exchange_chained && sz_waits_yield;
  if (forces_yield)
    sz_forced_yield_start();
  for (int bytes = 1; bytes > 0;) {
    int sent = !part->is_source || goes_on(part) ? size_bytes : 0;
    int received = step(part, sent);
    bytes = part->is_source ? sent : received;
    double end = sz_now();
    if (bytes > 0)
      record(part, bytes, 0, start, end);
    start = end;
  }
  if (forces_yield)
    sz_forced_yield_stop();
}

/* The sample is the wait after the computing: next to nothing if the transfer went on meanwhile. */
static void progress(const struct part *part) {
  int bytes = part->setting->elephant_bytes;
  double computing_s = PROGRESS_COMPUTING_IN_TRANSFERS * bytes * part->run->s_per_byte;
  for (bool is_wanted = true; is_wanted;) {
    MPI_Request request;
    if (part->is_source)
      MPI_Isend(part->run->outgoing, bytes, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm,
                &request);
    else
      MPI_Irecv(part->run->incoming, bytes, MPI_BYTE, part->peer, SZ_TAG_PAYLOAD, sz_comm,
                &request);
    sz_pause(computing_s);
    double start = sz_now();
    sz_wait(&request);
    record(part, bytes, computing_s, start, sz_now());
    is_wanted = goes_on(part);
    if (part->is_source)
      sz_receive(&is_wanted, sizeof is_wanted, part->peer, SZ_TAG_SIGNAL);
    else
      sz_send(&is_wanted, sizeof is_wanted, part->peer, SZ_TAG_SIGNAL);
  }
}

static bool is_ping_pong(enum sz_traffic traffic) {
  return traffic == SZ_MICE || traffic == SZ_CATS || traffic == SZ_LOCAL;
}

int sz_flow_logger(const struct sz_flow *flow) {
  return is_ping_pong(flow->traffic) ? flow->source : flow->destination;
}

void sz_flow_run(const struct sz_flow *flow, const struct sz_flow_setting *setting,
                 struct sz_flow_log *log) {
  bool is_source = setting->run->world.rank == flow->source;
  struct part part = {flow,    setting,   setting->run,
                      log,     is_source, is_source ? flow->destination : flow->source,
                      sz_now()};
  log->count = 0;
  if (is_ping_pong(flow->traffic))
    (is_source ? probe : echo)(&part);
  else if (flow->traffic == SZ_ELEPHANTS)
    stream(&part);
  else if (flow->traffic == SZ_DUPLEX || flow->traffic == SZ_STAGGERED ||
           flow->traffic == SZ_CHAINED)
    exchange(&part);
  else
    progress(&part);
}
