#include "runner/cli/program.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <new>

#include "filters/logic/errors.hpp"
#include "runner/cli/commands.hpp"

namespace lpf {
namespace {

CLI::Option* add_option(CLI::App& app, const Option& option) {
  // CLI11 would wrap a negative number around, and it reads "nan" as a double.
  const CLI::Validator unsigned_number(
      [](const std::string& text) {
        return !text.empty() && (std::isdigit(static_cast<unsigned char>(text[0])) != 0 || text[0] == '.')
                   ? std::string()
                   : fmt::format("'{}' is not a number of 0 or more", text);
      },
      "");
  return std::visit(
      [&]<typename Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(option.name, *target, option.help);
        } else if constexpr (std::is_same_v<Value, Bytes>) {
          return app.add_option(option.name, target->count, option.help)
              ->transform(CLI::AsSizeValue(false).description(""))
              ->type_name("SIZE");
        } else if constexpr (std::is_same_v<Value, std::string>) {
          return app.add_option(option.name, *target, option.help);
        } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
          return app.add_option(option.name, *target, option.help)->allow_extra_args(option.name[0] != '-');
        } else {
          return app.add_option(option.name, *target, option.help)->check(unsigned_number);
        }
      },
      option.target);
}

CLI::App* add_command(CLI::App& program, const Command& command) {
  CLI::App* parent = &program;
  std::string name = command.name;
  if (const std::size_t space = name.find(' '); space != std::string::npos) {
    const std::string group = name.substr(0, space);
    name.erase(0, space + 1);
    const auto found = program.get_subcommands([&](CLI::App* app) { return app->get_name() == group; });
    parent = found.empty() ? program.add_subcommand(group, command.summary)->require_subcommand(1) : found[0];
    if (!found.empty()) parent->description(parent->get_description() + "; " + command.summary);
    parent->footer("Example:\n  " + command.example);
  }
  CLI::App* app = parent->add_subcommand(name, command.summary);
  app->footer("Example:\n  " + command.example);
  for (const Option& option : command.options) add_option(*app, option)->required(option.required);
  return app;
}

int fail(int code, std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "{}\n", message);
  return code;
}

int run_command(const Command& command) {
  try {
    const int code = command.run();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      return fail(status::exhausted, "lpf: the output could not be written");
    }
    return code;
  } catch (const InputError& error) {
    return fail(status::bad_input, error.what());
  } catch (const ImpossibleTrace& error) {
    return fail(status::impossible, error.what());
  } catch (const Exhausted& error) {
    return fail(status::exhausted, fmt::format("lpf: {}", error.what()));
  } catch (const std::bad_alloc&) {
    return fail(status::exhausted, "lpf: out of memory");
  } catch (const std::system_error& error) {
    const bool full =
        error.code() == std::errc::no_space_on_device || error.code() == std::errc::file_too_large;
    return fail(full ? status::exhausted : status::bad_input, fmt::format("lpf: {}", error.what()));
  }
}

}  // namespace

int run_program(int argc, const char* const* argv, const Catalogue& catalogue) {
  CLI::App program("Tracks what is probably true, given a model and a log of actions and observations.",
                   "lpf");
  program.set_version_flag("--version", "lpf " LPF_VERSION);
  program.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands(catalogue);
  std::vector<CLI::App*> apps;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    apps.push_back(add_command(program, command));
    names.push_back(command.name.substr(0, command.name.find(' ')));
  }
  if (argc > 1 && argv[1][0] != '-' && std::ranges::find(names, argv[1]) == names.end()) {
    return fail(status::bad_input,
                fmt::format("lpf: unknown command '{}'{}", argv[1], did_you_mean(argv[1], names)));
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? status::done : status::bad_input;
  }
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (apps[i]->parsed()) return run_command(commands[i]);
  }
  return fail(status::bad_input, program.help());
}

}  // namespace lpf
