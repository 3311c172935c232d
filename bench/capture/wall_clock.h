/* Ties sz_now to the system's clocks. Packets are stamped on the wall clock. */
#ifndef SZ_WALL_CLOCK_H
#define SZ_WALL_CLOCK_H

/* What CLOCK_MONOTONIC read when sz_now read 0. */
double sz_clock_origin_s(void);

/* A whole second of the wall clock, just before sz_now read 0. */
long sz_wall_epoch_s(void);

/* The wall clock less sz_now, counted from epoch_s so that a double holds its nanoseconds. It
 * jumps when someone sets the date. */
double sz_wall_offset_s(long epoch_s);

#endif
