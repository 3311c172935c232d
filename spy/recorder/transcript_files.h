/* What stands for files.c in a transcript. One process holds thousands of ranks, so each has only a
 * small buffer, and no open file. */
#ifndef SZ_SPY_TRANSCRIPT_FILES_H
#define SZ_SPY_TRANSCRIPT_FILES_H

/* Makes a recorder with an empty record, and gives it the turn. */
void sz_transcript_files_open(const char *folder, int rank, int ranks);

/* Writes what is left, and frees the recorder. */
void sz_transcript_files_close(void);

#endif
