/* The files of the account, in the folder that $SMPI_ZOO_ACCOUNT names. */
#ifndef SZ_FOLDER_H
#define SZ_FOLDER_H

#include <stdio.h>

/* NAME.csv, with this header. */
FILE *sz_open_table(const char *name, const char *header);

/* NAME.log, for the records of common/explanation.h. NULL unless an explanation is wanted. */
FILE *sz_open_log(const char *name);
void sz_log_record(FILE *log, const void *record, size_t bytes);

/* Fails if the disk is full. Takes NULL too. */
void sz_close_file(FILE *file);

#endif
