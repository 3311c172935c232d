/* Interrupts the thread that runs the ranks after a delay, and holds the program's other threads
 * still. All but the first call are safe in the handler. */
#ifndef SZ_INTERRUPTS_H
#define SZ_INTERRUPTS_H

#include <stdbool.h>

/* `handler` runs on the calling thread, inside a signal's handler. */
void sz_interrupts_open(void (*handler)(void));

/* Replaces the earlier delay. One that need not be exact only passes while the thread runs, and so
 * cuts no sleep of the program short. */
void sz_interrupt_in(double delay_s, bool is_exact);

/* In the handler: the other threads stand still until it returns. */
void sz_interrupts_hold_threads(void);

/* The processor time of all threads without the handler's, and the handler's. */
double sz_uninterrupted_s(void);
double sz_interrupted_s(void);

#endif
