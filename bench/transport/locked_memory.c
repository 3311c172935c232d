#include "transport/locked_memory.h"

#include "core/event.h"
#include "transport/devices.h"

#include <linux/capability.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux's defaults are 64 KiB and 8 MiB. Sites that set a limit for RDMA give gigabytes. */
static const double AMPLE_BYTES = 1 << 30;

static bool is_exempt(void) {
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
  return syscall(SYS_capget, &header, sets) == 0 && (sets[0].effective & (1U << CAP_IPC_LOCK));
}

double sz_locked_memory_bytes(void) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  return limit.rlim_cur == RLIM_INFINITY || is_exempt() ? INFINITY : (double)limit.rlim_cur;
}

bool sz_is_little_locked_memory(double bytes) { return bytes < AMPLE_BYTES; }

void sz_locked_memory_tell(void) {
  struct sz_devices ports;
  sz_ports_read(SZ_DEVICES_ROOT, &ports);
  if (ports.count == 0)
    return;
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  double bytes = sz_locked_memory_bytes();
  sz_event("rdma host=%s port=%s locked_kib=%.0f is_low=%s", host, ports.items[0].name,
           bytes / 1024, sz_is_little_locked_memory(bytes) ? "yes" : "no");
}
