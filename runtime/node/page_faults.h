/* A program pays for its page faults, as it does in a real run. But now and then they take many
 * times as long: a virtual machine must ask its host for the pages, or the kernel must free some.
 */
#ifndef SZ_PAGE_FAULTS_H
#define SZ_PAGE_FAULTS_H

void sz_faults_start(void);

/* Of the lap that has just ended, the time that such faults took beyond the usual, or that went
 * into giving back the pages of other ranks. */
double sz_slow_faults_s(int rank, double lap_s);

#endif
