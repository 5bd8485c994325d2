package dev.lockstep.vc4.isa;

import java.util.List;

/** The signals, in the order of their codes. The last three choose the instruction's format. */
public enum Signal {
  BREAKPOINT("bkpt"),
  NONE(""),
  THREAD_SWITCH("thrsw"),
  THREAD_END("thrend"),
  SCOREBOARD_WAIT("sbwait"),
  SCOREBOARD_DONE("sbdone"),
  LAST_THREAD_SWITCH("lthrsw"),
  LOAD_COVERAGE("loadcv"),
  LOAD_COLOUR("loadc"),
  LOAD_COLOUR_AND_END("ldcend"),
  LOAD_TMU0("ldtmu0"),
  LOAD_TMU1("ldtmu1"),
  LOAD_ALPHA_MASK("loadam"),
  SMALL_IMMEDIATE(""),
  LOAD_IMMEDIATE(""),
  BRANCH("");

  public static final List<Signal> ALL = List.of(values());

  private final String mnemonic;

  Signal(String mnemonic) {
    this.mnemonic = mnemonic;
  }

  public static Signal of(long word) {
    return ALL.get(Field.SIGNAL.get(word));
  }

  /** Returns its name in a program, which is empty if the operands imply it. */
  public String mnemonic() {
    return mnemonic;
  }
}
