package dev.lockstep.studio.web;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the options that a program suggests for itself, in a comment that shows how to run it. */
final class LaunchLine {
  private static final Pattern COMMAND =
      Pattern.compile("\\blockstep (studio|run|compile|judge) +(\\S+)([^\\n`]*)");
  private static final Pattern CONTINUATION = Pattern.compile("\\\\\\n\\s*(#|//|\\*)?");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");
  private static final int SEARCHED_CHARACTERS = 4000;

  private LaunchLine() {}

  /** Returns the options of the first such command, or of one for the studio if there is one. */
  static Optional<String> options(String text) {
    String head =
        CONTINUATION
            .matcher(text.substring(0, Math.min(text.length(), SEARCHED_CHARACTERS)))
            .replaceAll("");
    return COMMAND
        .matcher(head)
        .results()
        .min(Comparator.comparing(command -> !command.group(1).equals("studio")))
        .map(
            command ->
                command.group(1).equals("judge")
                    ? "--testcase " + command.group(2)
                    : command.group(3))
        .map(
            options ->
                options
                    .replaceFirst("^ *-- ", "")
                    .replaceFirst("( [|>] |\\*/).*", "")
                    .replaceAll("\\s+", " ")
                    .strip());
  }

  /** Splits options at blanks, but for those in quotes. */
  static List<String> words(String options) {
    return WORD.matcher(options)
        .results()
        .map(
            word ->
                word.group(3) != null
                    ? word.group(3)
                    : word.group().substring(1, word.group().length() - 1))
        .toList();
  }

  static String join(List<String> words) {
    return words.stream()
        .map(word -> word.contains(" ") ? '"' + word + '"' : word)
        .collect(Collectors.joining(" "));
  }
}
