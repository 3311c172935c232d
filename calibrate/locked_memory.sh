# shellcheck shell=bash disable=SC2034
# With a low limit on locked memory, RDMA libraries print errors without end, and never exit. Each
# rank tells its limit before MPI starts, so that the cause can be named.

LOCKED_MEMORY_REMEDY="run \`ulimit -l unlimited\` before the launch. If that is refused, the site must raise memlock \
in limits.conf, and set LimitMEMLOCK=infinity for slurmd and PropagateResourceLimitsExcept=MEMLOCK in slurm.conf"

# What the first rank with a low limit said, or nothing.
LOW_LOCKED_MEMORY=''

# Takes the event `rdma`, in EVENT.
note_locked_memory() {
  [[ ${EVENT[is_low]} == yes ]] || return 0
  : "${LOW_LOCKED_MEMORY:=the limit on locked memory is ${EVENT[locked_kib]} KiB on ${EVENT[host]}, too low for RDMA on ${EVENT[port]}}"
}

# find_low_locked_memory OUTPUT: whether a launch's output tells of a low limit.
find_low_locked_memory() {
  find_event rdma "$(grep -m 1 '@smpi-zoo rdma .*is_low=yes' <<<"$1")" && note_locked_memory
}
