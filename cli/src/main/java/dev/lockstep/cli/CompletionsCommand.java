package dev.lockstep.cli;

import dev.lockstep.targets.Targets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep completions}: scripts for shells, made from the commands' own options. */
record CompletionsCommand(Supplier<List<Command>> commands) implements Command {
  private static final String ZSH_AS_BASH =
      """
      (( $+functions[compdef] )) || { autoload -U compinit && compinit; }
      autoload -U +X bashcompinit && bashcompinit
      """;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.ANY,
        "completions",
        List.of("bash|zsh|fish"),
        "Print a script that makes a shell complete commands and options.",
        "bash > ~/.local/share/bash-completion/completions/lockstep",
        List.of());
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Map<String, List<Syntax>> byName =
        commands.get().stream()
            .filter(command -> !command.isStandIn())
            .map(Command::syntax)
            .collect(Collectors.groupingBy(Syntax::name, TreeMap::new, Collectors.toList()));
    String shell = line.getArgs()[0];
    terminal
        .out()
        .append(
            switch (shell) {
              case "bash" -> bash(byName);
              case "zsh" -> ZSH_AS_BASH + bash(byName);
              case "fish" -> fish(byName);
              default ->
                  throw new UsageException(
                      "the shells are bash, zsh and fish, not `" + shell + "`");
            });
    return true;
  }

  private static Collection<Option> options(List<Syntax> forms) {
    Map<String, Option> bySpelling = new TreeMap<>();
    Stream.concat(forms.stream().flatMap(form -> form.options().stream()), Stream.of(Flags.HELP))
        .filter(option -> !(option instanceof Flags.Refused))
        .forEach(option -> bySpelling.putIfAbsent(Flags.spelling(option), option));
    return bySpelling.values();
  }

  private static String targets() {
    return String.join(" ", Targets.spellings());
  }

  private static String bash(Map<String, List<Syntax>> byName) {
    StringBuilder cases = new StringBuilder();
    byName.forEach(
        (name, forms) ->
            cases.append(
                options(forms).stream()
                    .map(Flags::spelling)
                    .collect(Collectors.joining(" ", "      " + name + ") words='", "' ;;\n"))));
    return """
      _lockstep() {
        local word=${COMP_WORDS[COMP_CWORD]} words=
        case ${COMP_WORDS[COMP_CWORD - 1]} in --target) words='%s' ;; esac
        if [[ $COMP_CWORD -eq 1 ]]; then
          words='%s'
        elif [[ $word == -* ]]; then
          case ${COMP_WORDS[1]} in
      %s    esac
        fi
        COMPREPLY=($(compgen -W "$words" -- "$word"))
      }
      complete -o default -F _lockstep lockstep
      """
        .formatted(targets(), String.join(" ", byName.keySet()), cases);
  }

  private static String fish(Map<String, List<Syntax>> byName) {
    StringBuilder text =
        new StringBuilder("complete -c lockstep -l target -x -a '" + targets() + "'\n");
    byName.forEach(
        (name, forms) -> {
          text.append(
              "complete -c lockstep -f -n __fish_use_subcommand -a %s -d %s\n"
                  .formatted(name, quoted(forms.getFirst().summary())));
          for (Option option : options(forms)) {
            text.append(
                "complete -c lockstep -n '__fish_seen_subcommand_from %s' %s%s -d %s\n"
                    .formatted(
                        name,
                        option.hasLongOpt() ? "-l " + option.getLongOpt() : "-s " + option.getOpt(),
                        option.hasArg() ? " -r" : "",
                        quoted(option.getDescription())));
          }
        });
    return text.toString();
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
