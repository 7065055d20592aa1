#include "runner/cli/manual.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <map>
#include <set>

namespace lpf {
namespace {

// Without these, roff would curl quotes and lengthen dashes, and an example could not be pasted.
std::string roff(std::string_view text) {
  return "\\&" + absl::StrReplaceAll(std::string(text),
                                     {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\n", "\n.br\n\\&"}});
}

bool is_named(const Option& option) {
  return option.name.starts_with('-');
}

}  // namespace

std::string man_page(std::string_view summary, std::span<const Command> commands) {
  std::string page = fmt::format(R"(.TH LPF 1 "" "lpf {}"
.nh
.ad l
.SH NAME
lpf \- belief tracking by logical particle filtering
.SH SYNOPSIS
.B lpf
.I COMMAND
.RI [ ARGUMENT ]...
.SH DESCRIPTION
{}
Results go to standard output, progress and messages to standard error.
.SH COMMANDS
)",
                                 LPF_VERSION, roff(summary));
  for (const Command& command : commands) {
    page += fmt::format(".SS lpf {}\n{}.\n", roff(command.name), roff(command.summary));
    for (const Option& option : command.options) {
      const bool takes_value = is_named(option) && !std::holds_alternative<bool*>(option.target);
      page += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(option.name), takes_value ? " \\fIVALUE\\fR" : "",
                          roff(option.help));
    }
    page += fmt::format(".PP\nExample:\n.RS\n{}\n.RE\n", roff(command.example));
  }
  return page + R"(.SH EXIT STATUS
0 done; 1 done, but some runs failed or a comparison found a regression; 2 bad input;
3 the trace is impossible under the model; 4 out of time, memory, disk or particles.
.SH FILES
Under the prefix of the installation, such as /usr:
.TP
.I share/lpf/configs
Ready experiments, example models and stories.
.TP
.I share/doc/lpf
The full manual.
)";
}

std::string bash_completion(std::span<const Command> commands, const Catalogue& catalogue) {
  // The words that may follow the ones typed so far.
  std::map<std::string, std::set<std::string>> next;
  std::string options;
  for (const Command& command : commands) {
    const std::size_t space = command.name.find(' ');
    next[""].insert(command.name.substr(0, space));
    if (space != std::string::npos)
      next[command.name.substr(0, space)].insert(command.name.substr(space + 1));
    options += fmt::format(R"(      "{} "*) words="--help)", command.name);
    for (const Option& option : command.options) options += is_named(option) ? " " + option.name : "";
    options += "\" ;;\n";
  }
  std::string names;
  for (const auto& [typed, words] : next)
    names += fmt::format("      \"{}\") words=\"{}\" ;;\n", typed, fmt::join(words, " "));
  names += "      *\" --method\") words=\"";
  for (const Method& method : catalogue.methods) names += method.name + " ";
  return fmt::format(R"sh(# shellcheck shell=bash disable=SC2207
_lpf() {{
  local typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}}" word="${{COMP_WORDS[COMP_CWORD]}}" words=""
  if [[ $word == -* ]]; then
    case "$typed " in
{}      *) words="--help --version" ;;
    esac
  else
    case "$typed" in
{}" ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _lpf lpf
)sh",
                     options, names);
}

}  // namespace lpf
