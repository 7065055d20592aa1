// The terms that read unknowns which never change, tabulated. Once the moving latents have values, such
// a term reads only a few of those unknowns, and a long trace repeats the same few tables.
#pragma once

#include <optional>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/methods/auto/strands.hpp"

namespace lpf {

struct TermTables {
  // Unknowns that some table reads together. The last one's value is the lowest digit of an index.
  struct Group {
    Values unknowns;
    std::size_t size = 1;
  };
  struct Table {
    std::uint32_t group = 0;
    std::vector<float> logs;
  };
  struct Use {
    std::uint32_t first_table = Strands::none;  // then one for each setting of the moving latents
    Values moving;
  };

  std::vector<Group> groups;
  std::vector<Table> tables;
  std::vector<Use> uses;  // by term

  // Nothing if they would hold more than `max_entries` numbers.
  static std::optional<TermTables> make(const Strands& layout, const Latents& latents, double max_entries,
                                        const Limits& limits);
};

// The digits of a setting of some latents, as one number.
inline std::size_t index_of(std::span<const Latent> members, std::span<const std::uint32_t> values,
                            const Latents& latents) {
  std::size_t index = 0;
  for (const Latent latent : members) index = index * latents[latent].size + values[latent];
  return index;
}

}  // namespace lpf
