/* Ending a run early but in good order, when Slurm or the user sends a signal. */
#ifndef SZ_STOP_H
#define SZ_STOP_H

/* From here on SIGINT, SIGTERM and SIGUSR1 ask for a stop. A rank that is still there some seconds
 * after the first of them exits, since its peer may be dead. Further signals change nothing: Slurm
 * sends several at once. */
void sz_stop_listen(void);

/* The name of the first signal that this rank got, or NULL. */
const char *sz_stop_signal(void);

#endif
