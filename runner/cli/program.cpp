#include "runner/cli/program.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <new>

#include "filters/logic/errors.hpp"
#include "filters/model/expression.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/manual.hpp"

namespace lpf {
namespace {

constexpr const char* summary =
    "Tracks what is probably true, given a model and a log of actions and observations.";

// CLI11 by itself would wrap -1 around, read 010 as 8, and take "nan" for a number.
std::string clean_real(std::string& text) {
  const auto value = to_number(text);
  if (!value || *value < 0) return fmt::format("'{}' is not a number of 0 or more", text);
  text = fmt::format("{}", *value);
  return "";
}

std::string clean_whole(std::string& text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    const auto real = to_number(text);  // such as 1e6
    if (!real || *real < 0 || *real > 0x1p53 || *real != std::floor(*real))
      return fmt::format("'{}' is not a whole number from 0 to {}", text, UINT64_MAX);
    value = static_cast<std::uint64_t>(*real);
  }
  text = std::to_string(value);
  return "";
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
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
          const CLI::Validator clean(std::is_same_v<Value, double> ? clean_real : clean_whole, "");
          return app.add_option(option.name, *target, option.help)->transform(clean);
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

// Says which option is unknown; "" if all are known.
std::string unknown_option(const CLI::App& app, const Command& command) {
  std::vector<std::string> names;
  names.reserve(command.options.size());
  for (const Option& option : command.options) names.push_back(option.name);
  for (const std::string& word : app.remaining()) {
    if (!word.starts_with("--") || word == "--") continue;
    const std::string name = word.substr(0, word.find('='));
    return fmt::format("lpf: unknown option '{}'{}", name, did_you_mean(name, names));
  }
  return "";
}

int run_command(const std::function<int()>& run) {
  try {
    const int code = run();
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
  CLI::App program(summary, "lpf");
  program.set_version_flag("--version", "lpf " LPF_VERSION);
  bool wants_manual = false;
  program.add_flag("--man-page", wants_manual, "Print the manual page and exit");
  bool wants_completion = false;
  program.add_flag("--completion", wants_completion, "Print completion for bash and exit");
  program.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands(catalogue);
  std::vector<CLI::App*> apps;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    apps.push_back(add_command(program, command));
    names.push_back(command.name.substr(0, command.name.find(' ')));
  }
  if (argc > 1 && argv[1][0] != '-' && !std::ranges::contains(names, argv[1])) {
    return fail(status::bad_input,
                fmt::format("lpf: unknown command '{}'{}", argv[1], did_you_mean(argv[1], names)));
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    for (std::size_t i = 0; error.get_exit_code() != 0 && i < commands.size(); ++i) {
      const std::string message = unknown_option(*apps[i], commands[i]);
      if (!message.empty()) return fail(status::bad_input, message);
    }
    return program.exit(error) == 0 ? status::done : status::bad_input;
  }
  if (wants_manual || wants_completion) {
    return run_command([&] {
      fmt::print("{}", wants_manual ? man_page(summary, commands) : bash_completion(commands, catalogue));
      return status::done;
    });
  }
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (apps[i]->parsed()) return run_command(commands[i].run);
  }
  return fail(status::bad_input, program.help());
}

}  // namespace lpf
