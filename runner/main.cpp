#include "runner/cli/program.hpp"

int main(int argc, char** argv) {
  return lpf::run_program(argc, argv);
}
