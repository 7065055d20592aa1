#include "runner/cli/program.hpp"
#include "runner/system/heap.hpp"

int main(int argc, char** argv) {
  const lpf::runner::HugeHeap heap;
  return lpf::run_program(argc, argv);
}
