package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.BranchCondition;
import dev.lockstep.vc4.isa.Condition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What follows the dots after a mnemonic or a register.
 *
 * @param branch the code of a branch's condition
 * @param packing {@code .packX}, or a plain {@code .X}, which on a source unpacks
 */
record Suffixes(
    boolean setsFlags,
    @Nullable Condition condition,
    @Nullable Integer branch,
    @Nullable Packing packing,
    @Nullable Packing unpacking) {
  static final Suffixes NONE = new Suffixes(false, null, null, null, null);

  private static final Map<String, Suffixes> FIXED = new HashMap<>();

  static {
    FIXED.put("setf", new Suffixes(true, null, null, null, null));
    FIXED.put("sf", FIXED.get("setf"));
    // "nc" is "negative clear" on a write, but "no carry" on a branch.
    List<String> byFlag = List.of("never", "", "zs", "zc", "ns", "nc", "cs", "cc");
    for (Condition condition : Condition.ALL) {
      Suffixes suffix = new Suffixes(false, condition, null, null, null);
      for (String name :
          List.of(condition.suffix().replace("if", ""), byFlag.get(condition.ordinal()))) {
        if (!name.isEmpty()) {
          FIXED.put(name, suffix);
          FIXED.put("if".concat(name), suffix);
        }
      }
    }
    for (int code = 0; code < BranchCondition.SUFFIXES.size(); code++) {
      String name = BranchCondition.SUFFIXES.get(code);
      Suffixes suffix = new Suffixes(false, null, code, null, null);
      FIXED.put(name, suffix);
      if (name.endsWith("c")) {
        FIXED.put(name.substring(0, 3).concat(name.endsWith("nc") ? "cc" : "cs"), suffix);
      }
    }
  }

  static Suffixes parse(String name, Span at) {
    Suffixes fixed = FIXED.get(name);
    if (fixed != null) {
      return fixed;
    }
    boolean unpacks = name.startsWith("unpack");
    Packing packing = Packing.parse(name.substring(unpacks ? 6 : name.startsWith("pack") ? 4 : 0));
    if (packing == null) {
      List<String> known = new ArrayList<>(FIXED.keySet());
      known.addAll(Packing.PARTS);
      throw Mistake.unknown(at, "suffix", name, known);
    }
    return new Suffixes(false, null, null, unpacks ? null : packing, unpacks ? packing : null);
  }

  boolean isEmpty() {
    return !setsFlags
        && condition == null
        && branch == null
        && packing == null
        && unpacking == null;
  }

  Suffixes and(Suffixes more, Span at) {
    if (more.isEmpty()) {
      return this;
    }
    return new Suffixes(
        setsFlags || more.setsFlags,
        either(condition, more.condition, "conditions", at),
        either(branch, more.branch, "conditions", at),
        either(packing, more.packing, "pack modes", at),
        either(unpacking, more.unpacking, "unpack modes", at));
  }

  private static <T> @Nullable T either(@Nullable T one, @Nullable T other, String what, Span at) {
    if (one != null && other != null) {
      throw Mistake.at(at, "suffix", "two " + what + " are given");
    }
    return one != null ? one : other;
  }
}
