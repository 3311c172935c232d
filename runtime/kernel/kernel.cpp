#include "kernel/kernel.h"

#include <simgrid/kernel/Timer.hpp>
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>
#if SIMGRID_VERSION < 33300
#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <vector>

// SimGrid exports these, and installs no header for them.
namespace simgrid::smpi {
class Comm {
public:
  int id() const;
};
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
} // namespace simgrid::smpi
int smpi_is_shared(const void *data, std::vector<std::pair<size_t, size_t>> &private_blocks,
                   size_t *offset);

namespace {

namespace s4u = simgrid::s4u;

// At 0, SimGrid starves a flow that has a rival.
constexpr double NO_LATENCY_FACTOR = 1e-9;
constexpr unsigned CARRIER_STACK_KIB = 256;

using Flow = std::tuple<const s4u::Host *, const s4u::Host *, double>;

// Ours, until SimGrid has asked for their factors.
std::multiset<Flow> starting;

// Only an actor can wait for a flow, so each flow borrows one.
struct Carrier {
  s4u::SemaphorePtr bell = s4u::Semaphore::create(0);
  s4u::Host *from = nullptr;
  s4u::Host *to = nullptr;
  double bytes = 0;
  sz_callback *when_done = nullptr;
  void *subject = nullptr;
};

std::vector<Carrier *> idle_carriers;

[[noreturn]] void carry(Carrier *carrier) {
  for (;;) {
    carrier->bell->acquire();
    starting.emplace(carrier->from, carrier->to, carrier->bytes);
    s4u::Comm::sendto(carrier->from, carrier->to, static_cast<uint64_t>(carrier->bytes));
    carrier->when_done(carrier->subject);
    idle_carriers.push_back(carrier);
  }
}

// Not by a rank, whose children SMPI would count as ranks of its node.
Carrier *hire_carrier(s4u::Host *host) {
  auto *carrier = new Carrier;
  simgrid::kernel::timer::Timer::set(s4u::Engine::get_clock(), [carrier, host] {
    s4u::ActorPtr actor = s4u::Actor::init("smpi-zoo", host);
    actor->set_stacksize(CARRIER_STACK_KIB);
    actor->daemonize();
    actor->start([carrier] { carry(carrier); });
  });
  return carrier;
}

Carrier *take_carrier(s4u::Host *host) {
  if (idle_carriers.empty())
    return hire_carrier(host);
  Carrier *carrier = idle_carriers.back();
  idle_carriers.pop_back();
  return carrier;
}

} // namespace

void sz_kernel_at(double date_s, sz_callback *callback, void *subject) {
  simgrid::kernel::timer::Timer::set(date_s, [callback, subject] { callback(subject); });
}

void sz_kernel_flow(sg_host_t from, sg_host_t to, double bytes, sz_callback *when_done,
                    void *subject) {
  Carrier *carrier = take_carrier(from);
  *carrier = {carrier->bell, from, to, std::ceil(bytes), when_done, subject};
  carrier->bell->release();
}

// SimGrid asks for the bandwidth's factor first, and for the latency's right after.
void sz_kernel_set_factors(double (*bandwidth)(double), double (*latency)(double)) {
  auto of_bandwidth = [bandwidth](double bytes, auto *from, auto *to, auto &, auto &) {
    return starting.count({from, to, bytes}) ? 1 : bandwidth(bytes);
  };
  auto of_latency = [latency](double bytes, auto *from, auto *to, auto &, auto &) {
    auto ours = starting.find({from, to, bytes});
    if (ours == starting.end())
      return latency(bytes);
    starting.erase(ours);
    return NO_LATENCY_FACTOR;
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

int sz_kernel_route(const_sg_host_t from, const_sg_host_t to, sg_link_t *links, double *latency_s) {
  std::vector<s4u::Link *> route;
  *latency_s = 0;
  from->route_to(to, route, latency_s);
  size_t count = std::min(route.size(), size_t{SZ_MOST_ROUTE_LINKS});
  std::copy_n(route.begin(), count, links);
  return static_cast<int>(count);
}

int sz_kernel_communicator_id(MPI_Comm comm) { return comm->id(); }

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

void sz_kernel_on_end(void (*deadlock)(), void (*end)()) {
  s4u::Engine::on_deadlock_cb(deadlock);
  s4u::Engine::on_simulation_end_cb(end);
}
