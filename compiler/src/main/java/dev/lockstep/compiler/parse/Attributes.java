package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.CType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code __attribute__}s of a declaration. Those that change no result are ignored. */
final class Attributes {
  private static final Set<String> WITH_NUMBERS =
      Set.of("aligned", "reqd_work_group_size", "opencl_unroll_hint", "ext_vector_type");
  private static final Set<String> REFUSED = Set.of("vector_size", "endian", "mode");
  private static final int LARGEST_ALIGNMENT = 128;

  private final Map<String, List<Integer>> given = new HashMap<>();

  Attributes copy() {
    Attributes copy = new Attributes();
    copy.given.putAll(given);
    return copy;
  }

  static boolean begins(Token token) {
    return token.is("__attribute__") || token.is("__attribute");
  }

  /** attributes = {"__attribute__" "(" "(" [attribute {"," attribute}] ")" ")"}. */
  Attributes read(Parser parser) {
    Tokens in = parser.in;
    while (begins(in.peek())) {
      in.next();
      in.expect("(");
      in.expect("(");
      while (!in.accept(")")) {
        attribute(parser, in.name());
        in.accept(",");
      }
      in.expect(")");
    }
    return this;
  }

  private void attribute(Parser parser, Token at) {
    String name = at.text().replace("__", "");
    if (REFUSED.contains(name)) {
      throw at.error("unsupported", "attribute '" + name + "' is not supported");
    }
    List<Integer> numbers = new ArrayList<>();
    given.put(name, numbers);
    boolean listed = parser.in.accept("(");
    if (listed && !WITH_NUMBERS.contains(name)) {
      parser.in.skipBracketed();
      return;
    }
    while (listed && !parser.in.accept(")")) {
      long number = parser.expressions.constant();
      if (number < 1
          || number > CType.MAX_BYTES
          || (name.equals("aligned") && Long.bitCount(number) != 1)
          || (name.equals("ext_vector_type") && !CType.Vector.LENGTHS.contains((int) number))) {
        throw at.error("type", "attribute '" + name + "' cannot be " + number);
      }
      numbers.add((int) number);
      parser.in.accept(",");
    }
    if (name.equals("reqd_work_group_size") && numbers.size() != 3) {
      throw at.error("type", "'reqd_work_group_size' attribute requires exactly 3 arguments");
    }
  }

  boolean has(String name) {
    return given.containsKey(name);
  }

  private int number(String name, int absent, int bare) {
    List<Integer> numbers = given.get(name);
    return numbers == null ? absent : numbers.isEmpty() ? bare : numbers.getFirst();
  }

  int alignment() {
    return number("aligned", 1, LARGEST_ALIGNMENT);
  }

  int unroll() {
    return number("opencl_unroll_hint", 0, Integer.MAX_VALUE);
  }

  int lanes() {
    return number("ext_vector_type", 1, 1);
  }

  List<Integer> groupSize() {
    return List.copyOf(given.getOrDefault("reqd_work_group_size", List.of()));
  }
}
