/* Runs a schedule. Going on to the next round is a job for the rank's processor, so a rank may have
 * any number of schedules under way, and they advance while it does its jobs. */
#ifndef SZ_EXECUTION_H
#define SZ_EXECUTION_H

#include "common/schedules/schedule.h"
#include "protocols/requests.h"

struct sz_execution {
  struct sz_request request;   /* ends with the schedule; its envelope is that of the messages */
  struct sz_schedule schedule; /* its peers are numbers in MPI_COMM_WORLD */
  bool skips_reductions;       /* since they are charged in another way */

  /* The execution's own. */
  int next_step;
  struct sz_round_message *round;
  int started, ended; /* of the round's messages */
  enum { SZ_ROUND_STARTING, SZ_ROUND_AWAITED, SZ_ROUND_OVER } state;
  struct sz_job job;
};

/* It may be started again once it has ended. */
void sz_execution_start(struct sz_execution *execution);

/* Frees what it holds, and the schedule's steps. */
void sz_execution_close(struct sz_execution *execution);

#endif
