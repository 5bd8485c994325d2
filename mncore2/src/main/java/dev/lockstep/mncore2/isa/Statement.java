package dev.lockstep.mncore2.isa;

/** One line of an assembled program: a machine word, or an order to the emulator. */
public sealed interface Statement permits PeWord, MvWord, DebugGet, DebugSet, DramLoad {
  /** Returns its line in an {@code .asm} file. */
  String asmLine();
}
