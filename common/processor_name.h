/* The processor's name, as the operating system gives it. */
#ifndef SZ_PROCESSOR_NAME_H
#define SZ_PROCESSOR_NAME_H

#include <stdio.h>

struct sz_processor_name {
  char text[128];
};

static inline struct sz_processor_name sz_processor_name(void) {
  char line[256];
  struct sz_processor_name name = {"unknown"};
  FILE *file = fopen("/proc/cpuinfo", "re");
  while (file && fgets(line, sizeof line, file))
    if (sscanf(line, "model name : %127[^\n]", name.text) == 1)
      break;
  if (file)
    fclose(file);
  return name;
}

#endif
