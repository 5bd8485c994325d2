package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Symbol;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A definition in the library, not yet parsed. A function may be written for a type {@code T},
 * after {@code __integer}, {@code __word} (32 bits or more), {@code __real} or {@code __number},
 * which say what that can be. Its body may use:
 *
 * <ul>
 *   <li>{@code I} and {@code U}, the signed and unsigned integers of T's size, {@code F}, the float
 *       of that size, and {@code W}, the integer like T of twice that size;
 *   <li>{@code N}, the number of lanes, and {@code V} and {@code VI}, the vectors of T and of I;
 *   <li>{@code R} and {@code VR}, and {@code M}, {@code SATURATE} and {@code ROUNDING}: what a name
 *       such as {@code convert_int4_sat_rte} or {@code vload4} spells out.
 * </ul>
 *
 * <p>A function with no vector in its signature is applied to each component of vector arguments,
 * and if it returns {@code bool} it gives what a comparison does.
 *
 * @param keys the parameters whose arguments decide T
 */
record Template(
    String name,
    Set<Basic> admitted,
    int arity,
    List<Integer> keys,
    boolean takesVectors,
    List<Token> tokens) {
  private static final Set<Basic> INTEGERS = EnumSet.range(Basic.CHAR, Basic.ULONG);
  private static final Set<Basic> REALS = EnumSet.of(Basic.FLOAT, Basic.DOUBLE);
  private static final Set<Basic> NUMBERS =
      EnumSet.complementOf(EnumSet.of(Basic.VOID, Basic.BOOL, Basic.HALF));
  private static final Map<String, Set<Basic>> KINDS =
      Map.of(
          "__word",
          EnumSet.range(Basic.INT, Basic.ULONG),
          "__integer",
          INTEGERS,
          "__real",
          REALS,
          "__number",
          NUMBERS);
  private static final Map<String, Basic> FIXED =
      Map.of("float", Basic.FLOAT, "double", Basic.DOUBLE);
  private static final Set<String> VECTORS =
      Set.of("V", "VI", "VR", "float2", "double2", "float3", "float4");

  /**
   * The name of a call, taken apart.
   *
   * @param lanes the length of a vector in the name, or 0
   * @param rounding 0 for the default, then 1 to 4 for {@code _rte}, {@code _rtz}, {@code _rtp} and
   *     {@code _rtn}
   */
  record Request(String name, Basic result, int lanes, boolean saturates, int rounding) {
    private static final Pattern CONVERSION =
        Pattern.compile("convert_([a-zA-Z]+\\d*)(_sat)?(?:_rt([ezpn]))?");
    private static final Pattern TRANSFER =
        Pattern.compile("(v(?:load|store)(a?_half)?)(2|3|4|8|16)?(?:_rt([ezpn]))?");

    static Request of(String name, Scopes scopes) {
      Matcher conversion = CONVERSION.matcher(name);
      Qualified type = conversion.matches() ? scopes.type(conversion.group(1)) : null;
      Basic result = type == null ? null : type.type().component();
      if (type != null
          && result != null
          && (conversion.group(2) == null ? NUMBERS : INTEGERS).contains(result)) {
        return new Request(
            result.isFloat() ? "__to_real" : "__to_integer",
            result,
            type.type().lanes(),
            conversion.group(2) != null,
            rounding(conversion.group(3)));
      }
      Matcher transfer = TRANSFER.matcher(name);
      if (transfer.matches() && (transfer.group(2) != null || transfer.group(3) != null)) {
        int lanes = transfer.group(3) == null ? 1 : Integer.parseInt(transfer.group(3));
        return new Request(
            "__" + transfer.group(1), Basic.FLOAT, lanes, false, rounding(transfer.group(4)));
      }
      return plain(name.startsWith("atom_") ? name.replace("atom_", "atomic_") : name);
    }

    static Request plain(String name) {
      return new Request(name, Basic.FLOAT, 0, false, 0);
    }

    private static int rounding(@Nullable String letter) {
      return letter == null ? 0 : "ezpn".indexOf(letter) + 1;
    }
  }

  static Template of(List<Token> all) {
    Set<Basic> admitted = KINDS.get(all.getFirst().text());
    List<Token> tokens = all.subList(admitted == null ? 0 : 1, all.size());
    int open = 0;
    boolean takesVectors = false;
    for (;
        !tokens.get(open).is("(") && !tokens.get(open).is("[") && !tokens.get(open).is("=");
        open++) {
      takesVectors |= VECTORS.contains(tokens.get(open).text());
    }
    List<Integer> keys = new ArrayList<>();
    int parameter = 0;
    int end = open + 1;
    for (; tokens.get(open).is("(") && !tokens.get(end).is(")"); end++) {
      String word = tokens.get(end).text();
      parameter += word.equals(",") ? 1 : 0;
      takesVectors |= VECTORS.contains(word);
      admitted = (admitted == null && FIXED.containsKey(word)) ? Set.of(FIXED.get(word)) : admitted;
      if (word.equals("T")
          || word.equals("V")
          || (FIXED.containsKey(word) && Set.of(FIXED.get(word)).equals(admitted))) {
        keys.add(parameter);
      }
    }
    return new Template(
        tokens.get(open - 1).text(),
        admitted == null ? NUMBERS : admitted,
        end == open + 1 ? 0 : parameter + 1,
        keys,
        takesVectors,
        tokens);
  }

  /** Returns the names that an instance is parsed with. */
  static Map<String, Symbol> bindings(Request request, Basic type, int lanes) {
    Basic signed = Basic.integer(type.bytes(), true);
    Map<String, Symbol> names = new HashMap<>();
    Map.of(
            "T",
            type,
            "I",
            signed,
            "U",
            Basic.integer(type.bytes(), false),
            "W",
            Basic.integer(Math.min(Long.BYTES, 2 * type.bytes()), !type.isUnsigned()),
            "F",
            type.bytes() == Long.BYTES ? Basic.DOUBLE : Basic.FLOAT,
            "V",
            type.times(lanes),
            "VI",
            signed.times(lanes),
            "R",
            request.result(),
            "VR",
            request.result().times(Math.max(1, request.lanes())))
        .forEach((name, alias) -> names.put(name, new Symbol.Alias(Qualified.plain(alias))));
    Map.of(
            "N",
            lanes,
            "M",
            request.lanes(),
            "SATURATE",
            request.saturates() ? 1 : 0,
            "ROUNDING",
            request.rounding())
        .forEach((name, value) -> names.put(name, new Symbol.Enumerator(value)));
    return names;
  }
}
