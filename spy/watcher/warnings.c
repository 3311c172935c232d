/* What the log lacks. */
#include "spy/watcher/notes.h"
#include "spy/watcher/text.h"

#include <ctype.h>
#include <stdlib.h>

void sz_notes_add(struct sz_notes *notes, const char *code, char *line) {
  for (char *letter = line; *letter; letter++)
    *letter = isprint((unsigned char)*letter) ? *letter : '?';
  if (notes->count == SZ_MOST_NOTES) {
    free(line);
    return;
  }
  notes->codes[notes->count] = code;
  notes->lines[notes->count++] = line;
}

void sz_notes_free(struct sz_notes *notes) {
  while (notes->count > 0)
    free(notes->lines[--notes->count]);
}

static void warn_of_unknown_calls(struct sz_notes *notes, const struct sz_log *log) {
  char *list = NULL;
  for (enum sz_mpi_call call = 0; call < SZ_CALL_COUNT; call++) {
    long long count = 0;
    for (int i = 0; i < log->logged_count; i++)
      if (!sz_is_understood(call, log->logged[i].record->version))
        count += log->logged[i].record->calls[call].count;
    if (count == 0)
      continue;
    char *longer =
        sz_format("%s%s%s (%lld)", list ? list : "", list ? ", " : "", SZ_CALLS[call].name, count);
    free(list);
    list = longer;
  }
  if (list)
    sz_notes_add(notes, "unknown-calls",
                 sz_format("seen but not understood, so timed without their bytes: %s", list));
  free(list);
}

static void warn_of_gaps(struct sz_notes *notes, const struct sz_log *log) {
  int cut = 0;
  long long unlogged = 0;
  long long between_groups = 0;
  for (int i = 0; i < log->logged_count; i++) {
    cut += log->logged[i].record->trace_state == SZ_TRACE_CUT;
    unlogged += log->logged[i].record->unlogged;
    if (log->logged[i].record->version < 3)
      between_groups += log->logged[i].record->between_groups;
  }
  if (cut)
    sz_notes_add(notes, "cut-trace",
                 sz_format("the trace of %d rank(s) is cut, by --trace-limit or a lack of "
                           "space; the counters are whole",
                           cut));
  if (unlogged)
    sz_notes_add(notes, "uncounted",
                 sz_format("%lld operations are not in the counts: they failed, went to a "
                           "process outside the world, or found no memory for the log",
                           unlogged));
  if (between_groups)
    sz_notes_add(notes, "intercommunicators",
                 sz_format("seen but not understood, so timed without their bytes: "
                           "collectives on intercommunicators (%lld)",
                           between_groups));
}

static void warn_of_larger_process(struct sz_notes *notes, const struct sz_log *log) {
  const struct sz_process *largest = NULL;
  int64_t peak_bytes = 0;
  for (int i = 0; i < log->logged_count; i++)
    if (log->ranks[i]->process.memory.rss_max_bytes > peak_bytes)
      peak_bytes = log->ranks[i]->process.memory.rss_max_bytes;
  peak_bytes *= 2; /* a launcher may be a little larger than a small rank */
  for (int i = 0; i < log->other_count && log->logged_count > 0; i++)
    if (log->others[i]->process.memory.rss_max_bytes > peak_bytes) {
      largest = &log->others[i]->process;
      peak_bytes = largest->memory.rss_max_bytes;
    }
  if (largest)
    sz_notes_add(notes, "larger-process",
                 sz_format("%s, which is no rank, was larger than any: %s resident",
                           largest->program, sz_bytes_in_words((double)peak_bytes).text));
}

static void warn_of_remarks(struct sz_notes *notes, const struct sz_log *log) {
  if (*log->remarks[SZ_FOLDED])
    sz_notes_add(notes, SZ_REMARK_CODES[SZ_FOLDED],
                 sz_format("the run was folded, so its times are each rank's own, and those in MPI "
                           "mean nothing: `smpi-zoo simulate --trace` gives the run time"));
  if (*log->remarks[SZ_WRONG_LAUNCHER])
    sz_notes_add(notes, SZ_REMARK_CODES[SZ_WRONG_LAUNCHER],
                 sz_format("the launcher does not match the program's MPI: %s, and each ran alone "
                           "as rank 0. Use that library's mpiexec, or srun with --mpi=pmi2 or pmix",
                           log->remarks[SZ_WRONG_LAUNCHER]));
  if (*log->remarks[SZ_BYPASSED])
    sz_notes_add(notes, SZ_REMARK_CODES[SZ_BYPASSED],
                 sz_format("messages are not logged: the program took MPI's functions straight "
                           "from %s, by dlsym. Look them up in the whole process instead: "
                           "RTLD_DEFAULT, or ctypes.CDLL(None) in Python",
                           log->remarks[SZ_BYPASSED]));
}

struct sz_notes sz_log_warnings(const struct sz_log *log) {
  struct sz_notes notes = {0};
  if (log->logged_count < log->world_size)
    sz_notes_add(
        &notes, "missing-ranks",
        sz_format("only %d of %d ranks are logged. The others ended in MPI_Init, did not get "
                  "the library (put smpi-zoo spy behind the launcher), or do not share this "
                  "folder",
                  log->logged_count, log->world_size));
  warn_of_remarks(&notes, log);
  if (log->worlds > 1 && !*log->remarks[SZ_WRONG_LAUNCHER])
    sz_notes_add(&notes, "several-worlds",
                 sz_format("the command ran %d MPI worlds: their messages are added up by rank",
                           log->worlds));
  if (log->damaged_files)
    sz_notes_add(&notes, "damaged-records",
                 sz_format("%d record(s) are left out: cut, garbled or of another version",
                           log->damaged_files));
  warn_of_unknown_calls(&notes, log);
  warn_of_gaps(&notes, log);
  warn_of_larger_process(&notes, log);
  return notes;
}
