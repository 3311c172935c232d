#include "kernel/kernel.h"

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>
#include <xbt/config.hpp>
#include <xbt/parse_units.hpp>
#if SIMGRID_VERSION < 33300
#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#endif

#include <algorithm>
#include <vector>

// SimGrid exports these, and installs no header for them.
namespace simgrid::smpi {
class Comm {
public:
  int id() const;
};
class F2C {
public:
  int add_f();
  int c2f();
  static F2C *f2c(int id);
};
class Request : public F2C {};
class Datatype {
public:
  void ref();
  static void unref(MPI_Datatype type);
};
class Op {
public:
  void ref();
  static void unref(MPI_Op *op);
  void apply(const void *in, void *inout, const int *count, MPI_Datatype type) const;
};
namespace colls {
extern int (*bcast)(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm);
}
} // namespace simgrid::smpi
int smpi_is_shared(const void *data, std::vector<std::pair<size_t, size_t>> &private_blocks,
                   size_t *offset);

namespace s4u = simgrid::s4u;

void sz_kernel_on_rate_change(void (*callback)()) {
  s4u::Link::on_bandwidth_change_cb([callback](const s4u::Link &) { callback(); });
}

void sz_kernel_set_factors(double (*bandwidth)(double, const_sg_host_t, const_sg_host_t),
                           double (*latency)(double)) {
  auto of_bandwidth = [bandwidth](double bytes, auto *from, auto *to, auto &, auto &) {
    return bandwidth(bytes, from, to);
  };
  auto of_latency = [latency](double bytes, auto *, auto *, auto &, auto &) {
    return latency(bytes);
  };
  s4u::NetZone *zone = s4u::Engine::get_instance()->get_netzone_root();
#if SIMGRID_VERSION < 33300
  zone->get_network_model()->set_bw_factor_cb(of_bandwidth);
  zone->get_network_model()->set_lat_factor_cb(of_latency);
#else
  zone->set_bandwidth_factor_cb(of_bandwidth);
  zone->set_latency_factor_cb(of_latency);
#endif
}

int sz_kernel_route(const_sg_host_t from, const_sg_host_t to, sg_link_t **links,
                    double *latency_s) {
  static std::vector<s4u::Link *> route;
  route.clear();
  *latency_s = 0;
  from->route_to(to, route, latency_s);
  *links = route.data();
  return static_cast<int>(route.size());
}

int sz_kernel_communicator_id(MPI_Comm comm) { return comm->id(); }

void sz_kernel_name_next_communicator(int id) {
  using simgrid::smpi::colls::bcast;
  static const auto usual = bcast;
  static int next_id;
  next_id = id;
  bcast = [](void *data, int, MPI_Datatype, int, MPI_Comm) -> int {
    *static_cast<int *>(data) = next_id;
    bcast = usual;
    return MPI_SUCCESS;
  };
}

void sz_kernel_number_for_fortran(MPI_Request request) {
  if (!simgrid::smpi::F2C::f2c(request->c2f()))
    request->add_f();
}

void sz_kernel_hold_type(MPI_Datatype type) { type->ref(); }

void sz_kernel_release_type(MPI_Datatype type) { simgrid::smpi::Datatype::unref(type); }

void sz_kernel_hold_op(MPI_Op op) { op->ref(); }

void sz_kernel_release_op(MPI_Op op) { simgrid::smpi::Op::unref(&op); }

void sz_kernel_reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op) {
  op->apply(in, inout, &count, type);
}

bool sz_kernel_is_folded(const void *data) {
  std::vector<std::pair<size_t, size_t>> private_blocks;
  size_t offset = 0;
  return smpi_is_shared(data, private_blocks, &offset) && private_blocks.empty();
}

bool sz_kernel_is_set(const char *option) { return !simgrid::config::is_default(option); }

double sz_kernel_simulator_flops_per_s() {
  const char *option = "smpi/host-speed";
  return xbt_parse_get_speed("", 0, simgrid::config::get_value<std::string>(option), option);
}

bool sz_kernel_watches_hosts() { return sz_kernel_is_set("plugin") || sz_kernel_is_set("tracing"); }

void sz_kernel_on_end(void (*deadlock)(), void (*end)()) {
  s4u::Engine::on_deadlock_cb(deadlock);
  s4u::Engine::on_simulation_end_cb(end);
}
