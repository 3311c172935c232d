/* The runtime's own events. SimGrid holds one timer for the earliest, and a rank that waits for one
 * has no activity there: its timers, sleeps and semaphores cost more than all the rest. */
#ifndef SZ_EVENTS_H
#define SZ_EVENTS_H

#ifdef __cplusplus
extern "C" {
#endif

/* These run between the ranks' turns, so they must not wait. Those of one date keep their order. */
typedef void sz_callback(void *subject);

void sz_kernel_at(double date_s, sz_callback *callback, void *subject);

struct sz_actor;

/* The calling actor. It lasts until the simulation ends. */
struct sz_actor *sz_kernel_actor(void);

/* The calling actor waits until it is resumed. */
void sz_kernel_pause(void);

/* The actor must have paused. It runs once the caller has had its turn. */
sz_callback sz_kernel_resume;

#ifdef __cplusplus
}
#endif

#endif
