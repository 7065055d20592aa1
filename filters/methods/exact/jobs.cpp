#include "filters/methods/exact/jobs.hpp"

#include <cmath>

namespace lpf {
namespace {

constexpr std::size_t max_sparse_orders = 3;
constexpr std::uint64_t max_tries = 200;

// Searching is for cases that are hard but within reach.
constexpr double max_search = 4e9;
constexpr double max_gain = 1e6;

// About what it costs to find and judge one order.
double search_cost(const Graph& graph, Greed greed = Greed::least_size) {
  return (greed == Greed::least_size ? 400 : 1600) * static_cast<double>(graph.pieces.size());
}

class Planner {
 public:
  Planner(double work, const Limits& limits) : work_(work), limits_(limits) {}

  [[nodiscard]] Job draft(Graph graph) const {
    Job job{std::move(graph)};
    consider(job, time_order(job.graph), true);
    if (job.cost() > 2 * search_cost(job.graph)) search(job, Greed::least_size, 0);
    return job;
  }

  // Greedy orders differ many times over with the way that near ties fall.
  void polish(Job& job) const {
    if (job.cost() > max_gain * work_) return;
    double spent = 0;
    for (std::uint64_t tries = 0; tries < max_tries; ++tries) {
      const Greed greed = tries % 4 == 0 ? Greed::least_fill : Greed::least_size;
      spent += search_cost(job.graph, greed);
      if (spent > std::min({job.cost(), work_, max_search}) / 8) return;
      if (!search(job, greed, tries) && tries > 0) return;
    }
  }

  // A latent that no evidence descends from matters only to its own marginal. Where such latents tangle
  // each other, several small eliminations beat one large one.
  std::vector<Job> split(const Job& whole) {
    allowance_ = std::min({whole.cost(), work_, max_search}) / 6;
    if (allowance_ < 6 * search_cost(whole.graph)) return {};
    const std::vector<std::uint32_t> loose = loose_latents(whole.graph);
    if (loose.size() < 2) return {};
    least_ = draft(subgraph(whole.graph, {}, true)).cost() + search_cost(whole.graph);
    std::vector<Job> parts;
    if (least_ > work_ / 2 || !halve(whole.graph, loose, whole.cost(), true, parts)) return {};
    return parts;
  }

 private:
  // Estimates for tables are rough, so orders of different kinds are kept, not just the best.
  void consider(Job& job, const Order& order, bool new_kind) const {
    const auto schedule = std::make_shared<Schedule>(make_schedule(job.graph, order, INFINITY, work_ / 8));
    if (std::isinf(schedule->sparse_cost)) return;
    const bool fits = schedule->tensors_fit(limits_.memory);
    if (fits && (!job.dense || schedule->dense_cost < job.dense->dense_cost)) job.dense = schedule;
    if (new_kind || job.sparse.size() < max_sparse_orders) {
      job.sparse.push_back(schedule);
    } else if (schedule->sparse_cost < job.sparse[0]->sparse_cost) {
      job.sparse.insert(job.sparse.begin(), schedule);
    }
    std::ranges::stable_sort(job.sparse, {}, &Schedule::sparse_cost);
  }

  bool search(Job& job, Greed greed, std::uint64_t noise) const {
    limits_.check_time();
    const auto order = greedy_order(job.graph, greed, noise, std::min(job.cost() / 4, work_ / 32));
    if (order) consider(job, *order, noise == 0);
    return order.has_value();
  }

  // Adds jobs for these latents if they cost less than `cost` together. The first also has all others.
  bool halve(const Graph& graph, std::span<const std::uint32_t> loose, double cost, bool first,
             std::vector<Job>& parts) {
    if (loose.size() < 2 || cost < 4 * least_ || allowance_ < 0) return false;
    const std::size_t before = parts.size();
    for (const auto half : {loose.first(loose.size() / 2), loose.subspan(loose.size() / 2)}) {
      Job job = draft(subgraph(graph, half, first));
      allowance_ -= 2 * search_cost(job.graph);
      if (!halve(graph, half, job.cost(), first, parts)) parts.push_back(std::move(job));
      first = false;
    }
    for (const Job& part : std::span(parts).subspan(before)) cost -= part.cost();
    if (!(cost > 0)) parts.resize(before);
    return cost > 0;
  }

  double work_;
  const Limits& limits_;
  double allowance_ = 0;  // for splitting
  double least_ = 0;      // that any part costs
};

}  // namespace

double Job::cost() const {
  return std::min(sparse.empty() ? INFINITY : sparse[0]->sparse_cost, dense ? dense->dense_cost : INFINITY);
}

Jobs plan_jobs(Graph graph, double work, const Limits& limits) {
  Planner planner(work, limits);
  Jobs jobs{planner.draft(std::move(graph))};
  jobs.parts = planner.split(jobs.whole);
  double apart = jobs.parts.empty() ? INFINITY : 0;
  for (Job& part : jobs.parts) {
    Planner(work / static_cast<double>(jobs.parts.size()), limits).polish(part);
    apart += part.cost();
  }
  if (jobs.whole.cost() < 8 * apart || jobs.parts.empty())
    Planner(std::min(work, apart), limits).polish(jobs.whole);
  if (jobs.whole.cost() < apart) jobs.parts.clear();
  return jobs;
}

}  // namespace lpf
