#include "kernel/events.h"

#include <simgrid/kernel/Timer.hpp>
#include <simgrid/s4u.hpp>
#if __has_include(<simgrid/simcall.hpp>)
#include <simgrid/simcall.hpp>
#else
#include <simgrid/simix.hpp>
#endif

#include <algorithm>
#include <cstdint>
#include <queue>

// SimGrid exports this, and installs no header for it.
class simgrid::kernel::actor::ActorImpl {
public:
  static ActorImpl *self();
  void simcall_answer();
};

using simgrid::kernel::actor::ActorImpl;
using simgrid::kernel::timer::Timer;
using simgrid::s4u::Engine;

struct sz_actor {
  ActorImpl *living;
};

namespace {
struct Due {
  double date_s;
  uint64_t serial;
  sz_callback *callback;
  void *subject;
};

bool operator<(const Due &one, const Due &other) {
  return one.date_s > other.date_s || (one.date_s == other.date_s && one.serial > other.serial);
}

std::priority_queue<Due> events;
Timer *timer;
bool is_firing;

void fire();

void set_timer() {
  timer = events.empty() ? nullptr
                         : Timer::set(std::max(events.top().date_s, Engine::get_clock()), fire);
}

void fire() {
  is_firing = true;
  for (double now_s = Engine::get_clock(); !events.empty() && events.top().date_s <= now_s;) {
    Due event = events.top();
    events.pop();
    event.callback(event.subject);
  }
  is_firing = false;
  set_timer();
}
} // namespace

void sz_kernel_at(double date_s, sz_callback *callback, void *subject) {
  static uint64_t serials;
  events.push({date_s, serials++, callback, subject});
  if (is_firing || (timer && timer->get_date() <= date_s))
    return;
  if (timer)
    timer->remove();
  set_timer();
}

sz_actor *sz_kernel_actor() {
  auto *actor = new sz_actor{ActorImpl::self()};
  simgrid::s4u::this_actor::on_exit([actor](bool) { actor->living = nullptr; });
  return actor;
}

void sz_kernel_pause() {
  static const std::function<void()> nothing = [] {};
  simcall_run_blocking(nothing, nullptr);
}

void sz_kernel_resume(void *subject) {
  ActorImpl *actor = static_cast<sz_actor *>(subject)->living;
  if (!is_firing)
    sz_kernel_at(Engine::get_clock(), sz_kernel_resume, subject);
  else if (actor)
    actor->simcall_answer();
}
