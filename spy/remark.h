/* What only a spied process can know, such as a gap in its log. It leaves a file in the records,
 * and the watcher says it once, however many processes remark the same. */
#ifndef SZ_SPY_REMARK_H
#define SZ_SPY_REMARK_H

enum sz_remark {
  SZ_WRONG_LAUNCHER, /* its subject is the launcher and the library */
  SZ_BYPASSED,       /* its subject is the library's path */
  SZ_LIBRARY_USED,   /* its subject is how the library describes itself */
  SZ_ORIGIN,         /* of a log that the spy did not make: "simulation" or "otf2" */
  SZ_PROCESSOR_USED, /* by rank 0 */
  SZ_ARGUMENTS,      /* its subject is rank 0's command, with SZ_WORD_END after each word */
  SZ_FOLDED,
  SZ_REMARK_COUNT,
};

enum { SZ_SUBJECT_BYTES = 320, SZ_WORD_END = 0x1f };

extern const char *const SZ_REMARK_CODES[SZ_REMARK_COUNT];

void sz_remark_leave(enum sz_remark remark, const char *subject);

/* Leaves `subject` as it is unless the folder of records holds this remark. */
void sz_remark_read(const char *records, enum sz_remark remark, char subject[SZ_SUBJECT_BYTES]);

#endif
