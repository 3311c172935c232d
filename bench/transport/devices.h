/* The node's RDMA ports and network interfaces, as Linux lists them under /sys/class. No MPI. */
#ifndef SZ_DEVICES_H
#define SZ_DEVICES_H

#include <stdbool.h>

#define SZ_DEVICES_ROOT "/sys/class"

enum { SZ_MOST_DEVICES = 32 };

struct sz_device {
  char name[80];         /* as UCX names it: mlx5_0:1 or eth0 */
  const char *transport; /* InfiniBand, RoCE, TCP and so on */
  double bits_per_s;     /* 0 if it does not tell */
  double sent_bytes;     /* these two only of ports, and NAN where the driver does not count */
  double sent_packets;
};

struct sz_devices {
  int count;
  struct sz_device items[SZ_MOST_DEVICES];
};

/* The RDMA ports that are active, in the order of their names. */
void sz_ports_read(const char *root, struct sz_devices *ports);

/* The interfaces that are up, and are hardware. */
void sz_interfaces_read(const char *root, struct sz_devices *interfaces);

struct sz_device sz_interface_read(const char *root, const char *name);

/* Of the `ports` and `interfaces`, the fastest that beats the `used` ones, or NULL. Any port beats
 * TCP, and a device beats one of its own kind if it has twice the rate. */
const struct sz_device *sz_faster_device(const struct sz_devices *used,
                                         const struct sz_devices *ports,
                                         const struct sz_devices *interfaces);

/* "mlx5_0:1, mlx5_1:1". The caller frees it. */
char *sz_devices_names(const struct sz_devices *devices);

#endif
