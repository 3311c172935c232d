// transfer PLATFORM BYTES...: an S4U simulator that prints the time of a message of each size, from
// the platform's first host to its second.
#include <simgrid/s4u.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace s4u = simgrid::s4u;

static void time_messages(s4u::Host *from, s4u::Host *to, const std::vector<uint64_t> &sizes) {
  for (uint64_t bytes : sizes) {
    double start_s = s4u::Engine::get_clock();
    s4u::Comm::sendto(from, to, bytes);
    std::printf("%s -> %s, %lu B: %.3f us\n", from->get_cname(), to->get_cname(),
                static_cast<unsigned long>(bytes), 1e6 * (s4u::Engine::get_clock() - start_s));
  }
}

int main(int argc, char **argv) {
  s4u::Engine engine(&argc, argv);
  std::vector<uint64_t> sizes;
  for (int i = 2; i < argc; i++) {
    char *end = nullptr;
    long long bytes = std::strtoll(argv[i], &end, 10);
    if (*end == '\0' && bytes > 0)
      sizes.push_back(static_cast<uint64_t>(bytes));
  }
  if (sizes.empty() || static_cast<int>(sizes.size()) != argc - 2) {
    std::fprintf(stderr, "Usage: %s platform-s4u.xml BYTES...\n", argv[0]);
    return 2;
  }
  engine.load_platform(argv[1]);
  std::vector<s4u::Host *> hosts = engine.get_all_hosts();
  // On a platform of one node, the messages stay inside it.
  s4u::Host *to = hosts.at(hosts.size() > 1 ? 1 : 0);
  s4u::Actor::create("sender", hosts[0], [&] { time_messages(hosts[0], to, sizes); });
  engine.run();
}
