/* The sizes and sleeps that ping crosses, as the command line gives them. */
#ifndef SZ_GRID_H
#define SZ_GRID_H

enum { SZ_GRID_MOST_VALUES = 16 };

struct sz_grid_axis {
  int count; /* 0 stands for the default */
  double values[SZ_GRID_MOST_VALUES];
};

/* Read "2,200,64KiB" and "0,1,10" into an axis. They return NULL, or what they expected. */
const char *sz_grid_read_sizes(const char *text, void *axis);
const char *sz_grid_read_sleeps(const char *text, void *axis);

#endif
