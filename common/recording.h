/* The seam between the runtime and the spy's recorder, which it loads to record a simulated run. */
#ifndef SZ_RECORDING_H
#define SZ_RECORDING_H

/* The folder of a simulated run's records; and the recorder, unless the program records itself. */
#define SZ_TRANSCRIPT_VARIABLE "SMPI_ZOO_TRANSCRIPT"
#define SZ_RECORDER_VARIABLE "SMPI_ZOO_RECORDER"

struct sz_recording {
  /* The runtime's: */
  void *(*relink_call)(const char *name, const void *entry);
  int (*pause)(void); /* the calling rank, or -1 if the call is not the program's own */
  void (*resume)(void);
  double (*now_s)(void);
  int (*take_send_flags)(void); /* of the messages that the calling rank has just sent */
  /* The recorder's: */
  void (*start)(int rank, int ranks, const char *host);
  void (*stop)(int rank);
};

/* The recorder's only export: reads the runtime's fields, and fills its own. */
__attribute__((visibility("default"))) void sz_recording_attach(struct sz_recording *recording);

/* The calling rank's clock. Unlike MPI_Wtime, reading it takes no time. */
double smpi_zoo_now_s(void) __attribute__((weak));

#endif
