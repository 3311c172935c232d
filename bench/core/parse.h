/* Numbers and sizes as people type them. */
#ifndef SZ_PARSE_H
#define SZ_PARSE_H

#include <stdbool.h>

enum { SZ_LARGEST_SIZE = 1 << 30 };

/* False unless the whole text is a number from lowest to highest. */
bool sz_parse_number(const char *text, double lowest, double highest, double *value);

/* Reads "1500", "1e6", "64KiB" or "1.5 MB". False unless it is whole, from 0 to 1 GiB. */
bool sz_parse_size(const char *text, int *bytes);

#endif
