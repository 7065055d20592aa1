#include "filters/methods/sampling.hpp"

#include <gmock/gmock.h>

namespace lpf {
namespace {

std::vector<std::size_t> first_children(const std::vector<Weight>& totals, double mean, std::size_t particles,
                                        double offset) {
  const Broods broods(totals, Weight(mean), particles, offset);
  std::vector<std::size_t> firsts(totals.size() + 1);
  for (std::size_t group = 0; group < firsts.size(); ++group) firsts[group] = broods.first_child(group);
  return firsts;
}

// The groups weigh 2.5, 0, 0.25 and 5.25 means, so the offset settles who gets the shared child.
TEST(Broods, GiveEachGroupItsShareRoundedEitherWay) {
  const std::vector totals{Weight(5), Weight(), Weight(0.5), Weight(10.5)};
  EXPECT_THAT(first_children(totals, 2, 8, 0.125), testing::ElementsAre(0, 2, 2, 2, 8));
  EXPECT_THAT(first_children(totals, 2, 8, 0.375), testing::ElementsAre(0, 2, 2, 3, 8));
  EXPECT_THAT(first_children(totals, 2, 8, 0.625), testing::ElementsAre(0, 3, 3, 3, 8));
}

TEST(Broods, NeverLeaveAChildToAGroupOfNoWeight) {
  EXPECT_THAT(first_children({Weight(1), Weight(3 - 1e-12), Weight()}, 1, 4, 0),
              testing::ElementsAre(0, 1, 4, 4));
}

}  // namespace
}  // namespace lpf
