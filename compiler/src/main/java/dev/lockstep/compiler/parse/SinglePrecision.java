package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a program as a device without doubles does. */
final class SinglePrecision {
  private static final Pattern DOUBLE_NAME =
      Pattern.compile("(as_|convert_)?double(2|3|4|8|16)?(_rt[enpz])?");
  private static final Pattern DOUBLE_NUMBER =
      Pattern.compile("(?i)(0x.*p[-+]?\\d+|[\\d.]*(?:\\.\\d*|e[-+]?\\d+))l?");

  private SinglePrecision() {}

  /**
   * Makes every real literal a float.
   *
   * @throws InputException at each mention of a double
   */
  static void rewrite(List<Token> tokens) {
    Diagnostics mentions = new Diagnostics();
    for (int i = 0; i < tokens.size() && !mentions.isFull(); i++) {
      Token token = tokens.get(i);
      Matcher number = DOUBLE_NUMBER.matcher(token.text());
      if (token.kind() == Token.Kind.NUMBER && number.matches()) {
        tokens.set(i, token.as(Token.Kind.NUMBER, number.group(1) + "f"));
      } else if (token.isName() && DOUBLE_NAME.matcher(token.text()).matches()) {
        mentions.add(token.diagnostic("target", "this target has no doubles").withFix("use float"));
      }
    }
    mentions.throwIfAny();
  }
}
