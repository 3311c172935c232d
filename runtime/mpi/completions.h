#ifndef SZ_COMPLETIONS_H
#define SZ_COMPLETIONS_H

/* The time of a test that finds nothing. A loop of them that nothing can end is a deadlock. */
void sz_spend_test(void);

#endif
