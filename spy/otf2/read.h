#ifndef SZ_OTF2_READ_H
#define SZ_OTF2_READ_H

/* Writes an archive's MPI calls as a log's records, into that folder. Prints the longest time that
 * a rank was not being traced, as "Untraced-Seconds", and the most collectives of a rank whose
 * blocks are estimated, as "Estimated-Collectives". */
void sz_read_otf2(const char *anchor, const char *records);

#endif
