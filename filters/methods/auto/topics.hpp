// What is asked of a sampled belief, in parts that each need only a little of every particle.
#pragma once

#include <span>
#include <vector>

#include "filters/methods/auto/program.hpp"

namespace lpf {

struct Topic {
  std::vector<Latent> wanted;
  // What it needs of the particles. It numbers these clusters afresh, from 0.
  std::vector<Field> fields;
  std::vector<ClusterNumber> clusters;
  Program program;  // of its factors for queries
  Shape shape;      // after the program
};

// Each wanted latent is either held by the shape or made by one of `extra`, the factors for queries.
std::vector<Topic> find_topics(const Shape& shape, std::span<const Factor> extra,
                               std::span<const Latent> wanted, const Latents& latents, const Plan& plan);

}  // namespace lpf
