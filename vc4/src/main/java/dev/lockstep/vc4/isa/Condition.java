package dev.lockstep.vc4.isa;

import java.util.List;

/** The conditions on a write, in the order of their codes. */
public enum Condition {
  NEVER("never"),
  ALWAYS(""),
  ZERO_SET("ifz"),
  ZERO_CLEAR("ifnz"),
  NEGATIVE_SET("ifn"),
  NEGATIVE_CLEAR("ifnn"),
  CARRY_SET("ifc"),
  CARRY_CLEAR("ifcc");

  public static final List<Condition> ALL = List.of(values());

  private final String suffix;

  Condition(String suffix) {
    this.suffix = suffix;
  }

  public String suffix() {
    return suffix;
  }
}
