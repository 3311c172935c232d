/* Messages, quantities and files of the watcher, which links no MPI. */
#ifndef SZ_SPY_TEXT_H
#define SZ_SPY_TEXT_H

#include "common/fail.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Returned by value, so that several fit in one printf. */
struct sz_words {
  char text[48];
};

/* One line on standard error, in one write, so that it does not mix with other processes' lines. */
void sz_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* This ends the watcher, never the command, if there is no memory. */
void *sz_resize(void *memory, size_t count, size_t size);

/* As "1.25 MB". */
struct sz_words sz_bytes_in_words(double bytes);

/* Replaces FOLDER/NAME in one step by what `print` writes. False, with errno set, if it cannot. */
bool sz_replace_file(const char *folder, const char *name, void (*print)(FILE *, const void *),
                     const void *data);

/* Calls `visit` with the path of each file of FOLDER that matches. Returns their number. */
int sz_visit_files(const char *folder, const char *pattern, void (*visit)(const char *, void *),
                   void *data);

#endif
