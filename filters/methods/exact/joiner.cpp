#include "filters/methods/exact/joiner.hpp"

#include <numeric>

namespace lpf {
namespace {

constexpr std::size_t batch_rows = 256;

}  // namespace

// The product keeps the largest table's layout, so that its rows are never repacked. The others
// follow in the order that adds fewest rows.
void Joiner::arrange(std::span<const Table* const> inputs) {
  stage_count_ = inputs.size();
  if (stages_.size() < stage_count_) stages_.resize(stage_count_);
  absl::InlinedVector<std::size_t, 16> left(inputs.size());
  std::ranges::iota(left, 0);
  absl::InlinedVector<std::size_t, 16> known;
  RowLayout layout;
  joint_.scope.clear();
  joint_.fields.clear();
  for (std::size_t turn = 0; turn < stage_count_; ++turn) {
    const auto growth = [&](std::size_t input) {
      auto rows = static_cast<double>(inputs[input]->size());
      for (const Latent latent : inputs[input]->scope)
        rows /= joint_.field(latent) != nullptr ? latents_[latent].size : 1;
      return turn == 0 ? -rows : rows;
    };
    auto* const next = std::ranges::min_element(left, {}, growth);
    const Table& table = *inputs[stages_[turn].input = *next];
    left.erase(next);
    known.push_back(joint_.scope.size());
    for (std::size_t i = 0; i < table.scope.size(); ++i) {
      if (joint_.field(table.scope[i]) != nullptr) continue;
      joint_.fields.push_back(turn == 0 ? layout.take(table.fields[i])
                                        : layout.claim(latents_[table.scope[i]].size));
      joint_.scope.push_back(table.scope[i]);
    }
  }
  joint_.words = std::max(layout.words(), inputs[stages_[0].input]->words);
  key_.resize(joint_.words);
  for (std::size_t turn = 0; turn < stage_count_; ++turn) {
    Batch& batch = stages_[turn].batch;
    batch.size = 0;
    if (batch.rows.size() < batch_rows * joint_.words) batch.rows.resize(batch_rows * joint_.words);
    batch.weights.resize(batch_rows);
    batch.origins.resize(batch_rows);
    batch.masses.resize(batch_rows);
    if (turn > 0) index(stages_[turn], *inputs[stages_[turn].input], known[turn]);
  }
}

void Joiner::index(Stage& stage, const Table& table, std::size_t known) {
  const std::size_t words = joint_.words;
  stage.shared.assign(words, 0);
  moved_.assign(table.size() * words, 0);
  for (std::size_t i = 0; i < table.scope.size(); ++i) {
    const Field& field = *joint_.field(table.scope[i]);
    if (&field < joint_.fields.data() + known) stage.shared[field.word] |= field.mask();
    for (std::size_t row = 0; row < table.size(); ++row)
      field.add(&moved_[row * words], table.fields[i].get(table.row(row)));
  }
  // A sparse index for a small table spares the stream of rows its collisions.
  stage.index.reset(words, table.size() < 64 ? 4 * table.size() : table.size(), stage.shared[0]);
  entries_.resize(table.size());
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t word = 0; word < words; ++word)
      key_[word] = moved_[row * words + word] & stage.shared[word];
    entries_[row] = words == 1 ? stage.index.insert<1>(key_.data()) : stage.index.insert(key_.data());
  }
  stage.starts.assign(stage.index.size() + 2, 0);
  for (const std::uint32_t entry : entries_) ++stage.starts[entry + 2];
  std::partial_sum(stage.starts.begin(), stage.starts.end(), stage.starts.begin());
  stage.rows.resize(moved_.size());
  stage.weights.resize(table.size());
  stage.numbers.resize(table.size());
  for (std::uint32_t row = 0; row < table.size(); ++row) {
    const std::uint32_t place = stage.starts[entries_[row] + 1]++;
    for (std::size_t word = 0; word < words; ++word)
      stage.rows[place * words + word] = moved_[row * words + word];
    stage.weights[place] = table.weights[row];
    stage.numbers[place] = row;
  }
}

void Joiner::set_result(const Scope& kept) {
  result_ = {};
  result_.scope = kept;
  result_.words = joint_.words;
  kept_.assign(joint_.words, 0);
  for (const Latent latent : kept) {
    const Field& field = result_.fields.emplace_back(*joint_.field(latent));
    kept_[field.word] |= field.mask();
  }
}

template <std::size_t Words, bool Back>
void Joiner::finish(Batch& batch) {
  const std::size_t words = Words > 0 ? Words : joint_.words;
  for (std::size_t i = 0; i < batch.size; ++i) {
    std::uint64_t* const row = &batch.rows[i * words];
    for (std::size_t word = 0; word < words; ++word) row[word] &= kept_[word];
    if constexpr (Back) {
      batch.masses[i] = (batch.weights[i] * ratios_[result_index_.find<Words>(row)]).value();
    } else if (const std::uint32_t number = result_index_.insert<Words>(row);
               number < result_.weights.size()) {
      result_.weights[number] += batch.weights[i];
    } else {
      result_.weights.push_back(batch.weights[i]);
    }
  }
  // Merging into a table that has outgrown the cache takes several times as long.
  if (!Back) budget_->work -= static_cast<double>(batch.size * (result_.size() > 1 << 17 ? 5 : 1));
  // Growing a vector holds the old and the new copy at once, and the index comes on top.
  if (!Back && static_cast<double>(result_.weights.size() * (words + 3) * 8 * 3) > budget_->bytes)
    throw OverBudget{true};
}

// Sends the batch that a stage has filled through all later stages.
template <std::size_t Words, bool Back>
void Joiner::pass_on(std::size_t stage) {
  const std::size_t words = Words > 0 ? Words : joint_.words;
  Batch& batch = stages_[stage].batch;
  if (++batches_ % 256 == 0) limits_.check_time();
  if constexpr (!Back) {
    budget_->work -= static_cast<double>(batch.size);
    if (budget_->work < 0) throw OverBudget{};
  }
  if (stage + 1 == stage_count_) {
    finish<Words, Back>(batch);
  } else {
    Stage& next = stages_[stage + 1];
    Batch& out = next.batch;
    if constexpr (Back) std::fill_n(batch.masses.begin(), batch.size, 0);
    std::size_t filled = 0;
    std::uint64_t one_word = 0;
    std::uint64_t* const key = Words == 1 ? &one_word : key_.data();
    for (std::uint32_t i = 0; i < batch.size; ++i) {
      const std::uint64_t* const row = &batch.rows[i * words];
      for (std::size_t word = 0; word < words; ++word) key[word] = row[word] & next.shared[word];
      const std::uint32_t entry = next.index.find<Words>(key);
      if (entry == RowIndex::absent) continue;
      for (std::uint32_t match = next.starts[entry], end = next.starts[entry + 1]; match < end; ++match) {
        for (std::size_t word = 0; word < words; ++word)
          out.rows[filled * words + word] = row[word] | next.rows[match * words + word];
        out.weights[filled] = batch.weights[i] * next.weights[match];
        if constexpr (Back) out.origins[filled] = {i, next.numbers[match]};
        if (++filled < batch_rows) continue;
        out.size = std::exchange(filled, 0);
        pass_on<Words, Back>(stage + 1);
      }
    }
    out.size = filled;
    if (filled > 0) pass_on<Words, Back>(stage + 1);
  }
  for (std::size_t i = 0; Back && i < batch.size; ++i) {
    posteriors_[stages_[stage].input][batch.origins[i].second] += batch.masses[i];
    if (stage > 0) stages_[stage - 1].batch.masses[batch.origins[i].first] += batch.masses[i];
  }
}

template <std::size_t Words, bool Back>
void Joiner::run(const Table& first) {
  const std::size_t words = Words > 0 ? Words : joint_.words;
  Batch& batch = stages_[0].batch;
  for (std::size_t from = 0; from < first.size(); from += batch_rows) {
    batch.size = std::min(batch_rows, first.size() - from);
    for (std::size_t i = 0; i < batch.size; ++i) {
      for (std::size_t word = 0; word < words; ++word) {
        batch.rows[i * words + word] = Words == 1 || word < first.words ? first.row(from + i)[word] : 0;
      }
      batch.weights[i] = first.weights[from + i];
      if constexpr (Back) batch.origins[i].second = from + i;
    }
    pass_on<Words, Back>(0);
  }
}

Table Joiner::join(std::span<const Table* const> inputs, const Scope& kept, Budget& budget) {
  budget_ = &budget;
  arrange(inputs);
  set_result(kept);
  const Table& first = *inputs[stages_[0].input];
  for (const Table* input : inputs)
    budget.work -= input == &first ? 40 : 40 + 3 * static_cast<double>(input->size());
  budget.work -= static_cast<double>(joint_.scope.size() * joint_.scope.size()) / 8;
  if (budget.work < 0) throw OverBudget{};
  result_index_.reset(joint_.words, first.size(), kept_[0]);
  result_index_.rows.reserve(first.size() * joint_.words);
  result_.weights.reserve(first.size());
  joint_.words == 1 ? run<1, false>(first) : run<0, false>(first);

  result_.rows = std::move(result_index_.rows);
  return std::move(result_);
}

std::vector<std::vector<double>> Joiner::spread(std::span<const Table* const> inputs, const Table& result,
                                                std::span<const double> posterior) {
  arrange(inputs);
  set_result(result.scope);
  result_index_.reset(joint_.words, result.size(), kept_[0]);
  ratios_.resize(result.size());
  for (std::size_t row = 0; row < result.size(); ++row) {
    result_index_.insert(result.row(row));
    ratios_[row] = Weight(posterior[row]) / result.weights[row];
  }
  posteriors_.clear();
  for (const Table* input : inputs) posteriors_.emplace_back(input->size());
  const Table& first = *inputs[stages_[0].input];
  joint_.words == 1 ? run<1, true>(first) : run<0, true>(first);
  return std::move(posteriors_);
}

}  // namespace lpf
