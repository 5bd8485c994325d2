package dev.lockstep.mncore2.isa;

import org.jspecify.annotations.Nullable;

/** One line of an assembled program: a machine word, or an order to the emulator. */
public sealed interface Statement permits PeWord, MvWord, DebugGet, DebugSet, DramLoad {
  /** Returns its line in an {@code .asm} file. */
  String asmLine();

  /** Returns its transfer, if it is an MV other than {@code mvnop}. */
  default @Nullable Move move() {
    return this instanceof MvWord word ? word.decode() : null;
  }
}
