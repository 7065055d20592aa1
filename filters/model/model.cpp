#include "filters/model/model.hpp"

namespace lpf {

std::vector<Object> Model::candidates(const Variable& variable) const {
  std::vector<Object> objects;
  for (const Type type : variable.types) {
    std::vector<Object> merged;
    std::ranges::set_union(objects, members[type], std::back_inserter(merged));
    objects = std::move(merged);
  }
  return objects;
}

std::string Model::write(std::string_view head, std::span<const Object> arguments) const {
  std::string text = "(";
  text += head;
  for (const Object object : arguments) text.append(" ").append(vocabulary.object_names[object]);
  return text += ')';
}

}  // namespace lpf
