package dev.lockstep.imagine.asm;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Takes a line apart. It never fails: what it does not know becomes a {@link Line.Other}. */
final class LineParser {
  private static final String HEAD = "instr:";
  private static final String END = "DEAD_REGS:";
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");

  private LineParser() {}

  /** Parses a line that has no blanks at its ends. */
  static Line parse(String text) {
    if (text.startsWith("//")) {
      return new Line.Comment(text.substring(2));
    }
    int slashes = text.indexOf("//");
    String code = slashes < 0 ? text : text.substring(0, slashes).strip();
    if (code.startsWith(END) && code.endsWith(";")) {
      return new Line.End(code.substring(END.length(), code.length() - 1).strip());
    }
    if (code.startsWith(HEAD)) {
      String number = code.substring(HEAD.length()).strip();
      return NUMBER.matcher(number).matches()
          ? new Line.Head(Integer.parseInt(number))
          : new Line.Other(text);
    }
    List<String> words = words(code.endsWith(",") ? code.substring(0, code.length() - 1) : code);
    String first = words.isEmpty() ? "" : words.getFirst();
    if (words.size() >= 3 && words.get(1).equals("=")) {
      return new Line.Move(first, words.get(2), fields(words, 3));
    }
    if (!first.endsWith(":")) {
      return new Line.Other(text);
    }
    String name = first.substring(0, first.length() - 1);
    if (words.size() >= 3 && words.get(1).equals("OP:")) {
      String comment = slashes < 0 ? "" : text.substring(slashes + 2).strip();
      return new Line.Issue(name, words.get(2), fields(words, 3), comment);
    }
    for (Line.Keyword keyword : Line.Keyword.values()) {
      if (keyword.name().equals(name)) {
        return new Line.Directive(keyword, fields(words, 1));
      }
    }
    return new Line.Other(text);
  }

  private static List<String> words(String code) {
    List<String> words = new ArrayList<>();
    for (int start = 0, end = 0; end <= code.length(); end++) {
      if (end == code.length()
          || code.charAt(end) == '\t'
          || Character.isSpaceChar(code.charAt(end))) {
        if (end > start) {
          words.add(code.substring(start, end));
        }
        start = end + 1;
      }
    }
    return words;
  }

  private static List<Line.Field> fields(List<String> words, int first) {
    List<Line.Field> fields = new ArrayList<>();
    for (Iterator<String> rest = words.listIterator(first); rest.hasNext(); ) {
      String word = rest.next();
      int colon = word.indexOf(':');
      if (colon < 0) {
        fields.add(new Line.Field(word, "", ""));
      } else if (colon == word.length() - 1 && rest.hasNext()) {
        fields.add(Line.Field.spaced(word.substring(0, colon), rest.next()));
      } else {
        fields.add(Line.Field.of(word.substring(0, colon), word.substring(colon + 1)));
      }
    }
    return fields;
  }
}
