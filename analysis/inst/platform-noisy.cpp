// A SimGrid platform whose messages are as noisy as the measured ones, and which keeps separate
// curves inside and between nodes. Written by smpi-zoo (GPL-3.0-or-later), for SimGrid 3.32 to 4.x.
//
//   c++ -std=c++17 -O1 -shared -fPIC platform-noisy.cpp -o platform-noisy.so -lsimgrid -ldl
//   SMPI_ZOO_SEED=7 smpirun -platform ./platform-noisy.so -hostfile hostfile ./your-program
//
// NAME.so reads its hosts and links from NAME.xml beside it, and its times from NAME.txt.
// SMPI_ZOO_SEED is a whole number (default 1), or "none" for the curves without their noise.
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/version.h>
#include <smpi/smpi.h>
#if SIMGRID_VERSION < 33300
#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <random>

// The export puts its own values here, so that the two cannot differ.
extern const double FORMAT_VERSION, ENVELOPE_BYTES;
extern const double SMALLEST_LATENCY_FACTOR, SMALLEST_TRANSFER_PART;

namespace {

using simgrid::s4u::Host;
using Links = std::vector<simgrid::s4u::Link *>;
using Zones = std::unordered_set<simgrid::s4u::NetZone *>;

[[noreturn]] void fail(const std::string &message) {
  std::fprintf(stderr, "smpi-zoo platform: ERROR: %s\n", message.c_str());
  std::_Exit(1);
}

// Rows of numbers in the order of their first, which is the size that a piece starts at.
using Table = std::vector<std::vector<double>>;

const std::vector<double> &row_at(const Table &table, double size_bytes) {
  auto is_after = [](double size, const std::vector<double> &row) { return size < row[0]; };
  return *(std::upper_bound(table.begin() + 1, table.end(), size_bytes, is_after) - 1);
}

double curve_time(const Table &curve, double size_bytes) {
  const auto &piece = row_at(curve, size_bytes);
  return std::max(piece[1] + piece[2] * size_bytes, 0.0);
}

// The way between two nodes, or the way inside one. The curves are SMPI's parts of a message.
struct Path {
  Table send, recv, isend, transfer;
  Table pingpong_noise, send_noise, recv_noise, isend_noise; // ratios at the probabilities
};

class TableReader {
public:
  explicit TableReader(const std::string &path) : path_(path), file_(path) {
    if (!file_)
      fail("cannot read " + path);
  }

  // A table is its name, its numbers of rows and of columns, and the cells.
  Table read(const std::string &name, size_t columns = 0) {
    std::string found;
    size_t row_count = 0;
    size_t column_count = 0;
    file_ >> found >> row_count >> column_count;
    check(found == name && row_count > 0 && row_count < 100000 && column_count > 0 &&
              column_count < 1000 && (columns == 0 || column_count == columns),
          name);
    Table table(row_count, std::vector<double>(column_count));
    for (auto &row : table)
      for (double &cell : row)
        file_ >> cell;
    check(std::is_sorted(table.begin(), table.end()), name);
    return table;
  }

  Path read_path(const std::string &name, size_t probabilities) {
    auto curve = [&](const char *part) { return read(name + "." + part, 3); };
    auto noise = [&](const char *part) { return read(name + ".noise." + part, 1 + probabilities); };
    return {curve("send"),     curve("recv"), curve("isend"), curve("transfer"),
            noise("pingpong"), noise("send"), noise("recv"),  noise("isend")};
  }

  bool is_at_end() { return (file_ >> std::ws).eof(); }

private:
  void check(bool is_sound, const std::string &name) const {
    if (!file_ || !is_sound)
      fail(path_ + " is garbled or cut, at the table " + name);
  }

  std::string path_;
  std::ifstream file_;
};

// One draw sets all the parts of a message, so that they add up to a measured one-way time.
struct Message {
  double size_bytes = -1;
  double luck = 0; // from 0, the fastest, to 1
  bool is_travelling = false;
  bool awaits_reply = false;
};

struct Times {
  double send_s, recv_s, isend_s, latency_s, bytes_s;
};

class Network {
public:
  Network(const std::string &path, std::optional<unsigned long long> seed)
      : generator_(seed.value_or(0)), is_noisy_(seed.has_value()) {
    TableReader reader(path);
    if (reader.read("format_version", 1)[0][0] != FORMAT_VERSION)
      fail(path + " has another format version: run `smpi-zoo fit --noisy` again");
    nominal_link_ = reader.read("nominal_link", 2)[0];
    probabilities_ = reader.read("probabilities")[0];
    network_ = reader.read_path("network", probabilities_.size());
    if (!reader.is_at_end())
      local_ = reader.read_path("local", probabilities_.size());
  }

  Times start_sending(double size_bytes, const Host *from, const Host *to) {
    draw(size_bytes, from, to);
    return times(size_bytes, from, to);
  }

  Times times(double size_bytes, const Host *from, const Host *to) {
    const Path &path = is_local(from, to) ? *local_ : network_;
    double luck = last_[{from, to}].luck;
    auto ratio = [&](const Table &noise) { return quantile(row_at(noise, size_bytes), luck); };
    double send_s = curve_time(path.send, size_bytes);
    double recv_s = curve_time(path.recv, size_bytes);
    double transfer_s = curve_time(path.transfer, size_bytes);
    double one_way_s = (send_s + transfer_s + recv_s) * ratio(path.pingpong_noise);
    send_s *= ratio(path.send_noise);
    recv_s *= ratio(path.recv_noise);
    double fitting = std::min(1.0, one_way_s * (1 - SMALLEST_TRANSFER_PART) / (send_s + recv_s));
    double stretch = (one_way_s - fitting * (send_s + recv_s)) / transfer_s;
    double bytes_s = row_at(path.transfer, size_bytes)[2] * (size_bytes + ENVELOPE_BYTES);
    return {fitting * send_s, fitting * recv_s,
            curve_time(path.isend, size_bytes) * ratio(path.isend_noise),
            stretch * (transfer_s - bytes_s), stretch * bytes_s};
  }

  // SimGrid asks for this one first, and with the envelope.
  double bandwidth_factor(double padded_bytes, const Host *from, const Host *to,
                          const Links &links) {
    double size_bytes = std::max(padded_bytes - ENVELOPE_BYTES, 0.0);
    Message &message = last_[{from, to}];
    if (message.size_bytes != size_bytes || message.is_travelling)
      draw(size_bytes, from, to); // a synchronous send has no overhead, so it was not seen yet
    message.is_travelling = true;
    Times parts = times(size_bytes, from, to);
    auto [latency_s, bytes_per_s] = reference(from, to, links);
    double time_s = parts.bytes_s + (latency_s > 0 ? 0 : std::max(parts.latency_s, 0.0));
    return (size_bytes + ENVELOPE_BYTES) / (time_s * bytes_per_s);
  }

  double latency_factor(double padded_bytes, const Host *from, const Host *to, const Links &links) {
    double wanted_s = times(std::max(padded_bytes - ENVELOPE_BYTES, 0.0), from, to).latency_s;
    double latency_s = reference(from, to, links).first;
    return latency_s > 0 ? std::max(wanted_s / latency_s, SMALLEST_LATENCY_FACTOR) : 1;
  }

private:
  bool is_local(const Host *from, const Host *to) const { return local_ && from == to; }

  // The latency and bandwidth at which the curves hold. A slower or longer route between nodes
  // scales them, as it does with platform.xml; inside a node they hold on any loopback.
  std::pair<double, double> reference(const Host *from, const Host *to, const Links &links) const {
    if (!is_local(from, to) || links.empty())
      return {nominal_link_[0], nominal_link_[1]};
    std::pair<double, double> route{0, INFINITY};
    for (const auto *link : links)
      route = {route.first + link->get_latency(), std::min(route.second, link->get_bandwidth())};
    return route;
  }

  // Round trips were measured, not single messages. So a reply of the same size shares the luck of
  // its request: two independent draws would average a part of the noise away.
  void draw(double size_bytes, const Host *from, const Host *to) {
    Message &request = last_[{to, from}];
    bool is_reply = request.awaits_reply && request.size_bytes == size_bytes;
    double luck = is_reply ? request.luck : std::ldexp(double(generator_() >> 11), -53);
    request.awaits_reply = false;
    last_[{from, to}] = {size_bytes, luck, false, !is_reply};
  }

  double quantile(const std::vector<double> &band, double luck) const {
    if (!is_noisy_)
      return 1;
    auto next = std::upper_bound(probabilities_.begin(), probabilities_.end(), luck);
    auto above = size_t(next - probabilities_.begin());
    if (above == 0 || above == probabilities_.size())
      return band[std::max(above, size_t{1})];
    double part = (luck - next[-1]) / (*next - next[-1]);
    return band[above] + part * (band[above + 1] - band[above]);
  }

  std::vector<double> nominal_link_;
  std::vector<double> probabilities_;
  Path network_;
  std::optional<Path> local_;
  std::map<std::pair<const Host *, const Host *>, Message> last_;
  std::mt19937_64 generator_;
  bool is_noisy_;
};

std::optional<unsigned long long> chosen_seed() {
  const char *variable = std::getenv("SMPI_ZOO_SEED");
  std::string text = variable && *variable ? variable : "1";
  if (text == "none")
    return std::nullopt;
  if (text.size() > 19 || text.find_first_not_of("0123456789") != std::string::npos)
    fail("SMPI_ZOO_SEED takes a whole number or 'none', not '" + text + "'");
  return std::stoull(text);
}

// This library's path, without .so.
std::string own_stem() {
  Dl_info info{};
  dladdr(&FORMAT_VERSION, &info);
  std::unique_ptr<char, void (*)(void *)> path(realpath(info.dli_fname, nullptr), std::free);
  std::string name = path ? path.get() : "";
  return name.substr(0, name.rfind('.'));
}

} // namespace

extern "C" void load_platform(const simgrid::s4u::Engine &engine) {
  auto network = std::make_shared<Network>(own_stem() + ".txt", chosen_seed());
  engine.load_platform(own_stem() + ".xml");
  auto bandwidth = [network](double size, const Host *from, const Host *to, const Links &links,
                             const Zones &) {
    return network->bandwidth_factor(size, from, to, links);
  };
  auto latency = [network](double size, const Host *from, const Host *to, const Links &links,
                           const Zones &) {
    return network->latency_factor(size, from, to, links);
  };
#if SIMGRID_VERSION < 33300
  engine.get_netzone_root()->get_network_model()->set_bw_factor_cb(bandwidth);
  engine.get_netzone_root()->get_network_model()->set_lat_factor_cb(latency);
#else
  engine.get_netzone_root()->set_bandwidth_factor_cb(bandwidth);
  engine.get_netzone_root()->set_latency_factor_cb(latency);
#endif
  smpi_register_op_cost_callback(SmpiOperation::SEND, [network](size_t size, Host *from, Host *to) {
    return network->start_sending(double(size), from, to).send_s;
  });
  smpi_register_op_cost_callback(SmpiOperation::ISEND,
                                 [network](size_t size, Host *from, Host *to) {
                                   return network->start_sending(double(size), from, to).isend_s;
                                 });
  smpi_register_op_cost_callback(SmpiOperation::RECV, [network](size_t size, Host *from, Host *to) {
    return network->times(double(size), from, to).recv_s;
  });
}
